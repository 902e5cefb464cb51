add_library(bench_suites STATIC filter.c fixtures.c measure.c parsing.c report.c)
target_link_libraries(bench_suites PUBLIC osfilter_host)
target_compile_definitions(bench_suites PRIVATE
    RECORDED_REQUESTS="${PROJECT_SOURCE_DIR}/tests/data/wire")
add_dependencies(bench_suites osfilter)

add_executable(osfilter-bench main.c)
target_link_libraries(osfilter-bench PRIVATE bench_suites)
set_target_properties(osfilter-bench PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROGRAM_DIR})

enable_language(CXX)
find_package(simdjson QUIET)
if(simdjson_FOUND)
    target_sources(bench_suites PRIVATE simdjson_baseline.cpp)
    target_link_libraries(bench_suites PRIVATE simdjson::simdjson)
    target_compile_features(bench_suites PRIVATE cxx_std_17)
    target_compile_definitions(bench_suites PRIVATE HAVE_SIMDJSON)

    add_executable(osfilter-bench-arm64 arm64/main.c)
    target_link_libraries(osfilter-bench-arm64 PRIVATE bench_suites)
    set_target_properties(osfilter-bench-arm64 PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROGRAM_DIR})
else()
    message(STATUS "simdjson is not installed, so its baselines are left out")
endif()

add_subdirectory(check)
