# The library again, as it is built for a processor with no vector path.
add_library(osfilter_without_vectors MODULE)
foreach(part osfilter_common osfilter_objects)
    get_target_property(folder ${part} SOURCE_DIR)
    get_target_property(sources ${part} SOURCES)
    list(TRANSFORM sources PREPEND ${folder}/)
    target_sources(osfilter_without_vectors PRIVATE ${sources})
endforeach()
target_compile_definitions(osfilter_without_vectors PRIVATE OSFILTER_PORTABLE)
target_include_directories(osfilter_without_vectors PRIVATE
    $<TARGET_PROPERTY:osfilter_common,INTERFACE_INCLUDE_DIRECTORIES>)
target_link_libraries(osfilter_without_vectors PRIVATE PkgConfig::JANSSON)

# Loaded with dlopen, as a host loads it.
osfilter_test(cases rule/cases.c LINK ${CMAKE_DL_LIBS})
target_compile_definitions(test_cases PRIVATE
    LIBRARY="$<TARGET_FILE:osfilter>" PORTABLE_LIBRARY="$<TARGET_FILE:osfilter_without_vectors>")
add_dependencies(test_cases osfilter osfilter_without_vectors)

add_library(test_fixtures STATIC fixtures.c protocol/reviews.c random_objects.c
    rule/assessments.c typed.c)
target_link_libraries(test_fixtures PUBLIC test_support)

# Through the shared library's exports.
foreach(path
        arguments
        fields
        json/bad_input
        json/limits
        nodeset/batch
        nodeset/node_sets
        nodeset/open_nodes
        protocol/admission
        protocol/daemon_sets
        protocol/earlier_additions
        protocol/extender_filter
        protocol/extender_preempt
        protocol/listed_images
        protocol/own_terms
        protocol/pod_updates
        protocol/room
        protocol/terraform
        protocol/tolerations
        protocol/trees
        protocol/with_nodes
        protocol/with_platforms
        rule/assess
        rule/assumed_list
        rule/doubt
        rule/findings
        rule/guess
        rule/images
        rule/move
        rule/node_safety
        rule/pin_safety
        rule/platform_list
        rule/platform_safety
        rule/remedies
        rule/rule
        rule/settling
        rule/skipped_images
        rule/stale_pin)
    get_filename_component(name ${path} NAME)
    osfilter_test(${name} ${path}.c LINK test_fixtures osfilter)
endforeach()
find_package(Threads REQUIRED)
osfilter_test(threads threads.c LINK test_fixtures osfilter Threads::Threads)

# From the inside.
osfilter_test(platforms rule/platforms.c LINK osfilter_objects)
osfilter_test(vector_paths nodeset/vector_paths.c LINK osfilter_objects)
osfilter_test(allocations allocations.c LINK osfilter_objects test_fixtures test_faults)
