add_executable(osfilter-bench filter.c fixtures.c main.c measure.c parsing.c report.c)
target_link_libraries(osfilter-bench PRIVATE osfilter_host)
target_compile_definitions(osfilter-bench PRIVATE
    RECORDED_REQUESTS="${PROJECT_SOURCE_DIR}/tests/data/wire")
set_target_properties(osfilter-bench PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROGRAM_DIR})
add_dependencies(osfilter-bench osfilter)

enable_language(CXX)
find_package(simdjson QUIET)
if(simdjson_FOUND)
    target_sources(osfilter-bench PRIVATE simdjson_baseline.cpp)
    target_link_libraries(osfilter-bench PRIVATE simdjson::simdjson)
    target_compile_features(osfilter-bench PRIVATE cxx_std_17)
    target_compile_definitions(osfilter-bench PRIVATE HAVE_SIMDJSON)
else()
    message(STATUS "simdjson is not installed, so its baselines are left out")
endif()

add_subdirectory(check)
