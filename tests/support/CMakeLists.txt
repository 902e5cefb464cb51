# What needs no test framework, and so suits the fuzzers too.
add_library(test_oracles STATIC isolation.c patch.c require.c scanner_oracle.c)
target_include_directories(test_oracles PUBLIC ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(test_oracles PUBLIC osfilter_common PkgConfig::JANSSON PRIVATE resolv)
# Nothing calls it: it runs before main().
target_link_options(test_oracles INTERFACE LINKER:--undefined=isolate_environment)

add_library(test_support STATIC files.c suite.c test_strings.c)
target_compile_definitions(test_support PUBLIC SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(test_support PUBLIC test_oracles PkgConfig::CHECK)

add_library(test_faults OBJECT allocations.c)
target_include_directories(test_faults PUBLIC ${PROJECT_SOURCE_DIR}/tests)
target_link_options(test_faults INTERFACE
    LINKER:--wrap=malloc,--wrap=calloc,--wrap=realloc,--wrap=free)

if(OSFILTER_PROGRAM)
    target_sources(test_support PRIVATE program.c)
    set(command ${CMAKE_CROSSCOMPILING_EMULATOR} ${PROGRAM_DIR}/osfilter)
    list(JOIN command [[","]] command)
    target_compile_definitions(test_support PRIVATE COMMAND="${command}")
    add_dependencies(test_support osfilter_program)
endif()
