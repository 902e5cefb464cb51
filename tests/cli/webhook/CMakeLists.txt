osfilter_test(node_platforms node_platforms.c LINK osfilter_cli)
target_compile_definitions(test_node_platforms PRIVATE LIBRARY="$<TARGET_FILE:osfilter>")
add_dependencies(test_node_platforms osfilter)
