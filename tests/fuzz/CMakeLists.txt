# Each NAME.c here is a fuzz target, and corpus/NAME/ holds its seeds and its finds. `./dev fuzz`
# links it with libFuzzer. Any other build links it with replay/, and ctest runs it on the corpus.
add_custom_target(fuzzers)
file(GLOB sources CONFIGURE_DEPENDS *.c)
foreach(source ${sources})
    get_filename_component(name ${source} NAME_WE)
    file(STRINGS ${source} cli_includes REGEX "^#include \"cli/")
    if(cli_includes AND NOT OSFILTER_PROGRAM)
        continue()
    endif()

    add_executable(fuzz_${name} ${source})
    add_dependencies(fuzzers fuzz_${name})
    if(cli_includes)
        target_link_libraries(fuzz_${name} PRIVATE osfilter_cli)
    endif()
    target_link_libraries(fuzz_${name} PRIVATE osfilter_objects test_oracles)

    if(OSFILTER_SANITIZE MATCHES fuzzer)
        target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
    else()
        target_sources(fuzz_${name} PRIVATE replay/replay.c)
        target_compile_definitions(fuzz_${name} PRIVATE TARGET_NAME="${name}")
        target_link_libraries(fuzz_${name} PRIVATE test_support)
        add_test(NAME replay_${name} COMMAND fuzz_${name})
    endif()
endforeach()

if(OSFILTER_PROGRAM)
    add_dependencies(fuzz_commands osfilter)
    target_compile_definitions(fuzz_commands PRIVATE
        PLUGIN="$<TARGET_FILE:osfilter>" SOURCE_DIR="${PROJECT_SOURCE_DIR}")
endif()
