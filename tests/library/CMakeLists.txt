# The library again, as it is built for a processor without AVX2.
add_library(osfilter_portable MODULE)
foreach(part osfilter_common osfilter_objects)
    get_target_property(folder ${part} SOURCE_DIR)
    get_target_property(sources ${part} SOURCES)
    list(TRANSFORM sources PREPEND ${folder}/)
    target_sources(osfilter_portable PRIVATE ${sources})
endforeach()
target_compile_definitions(osfilter_portable PRIVATE OSFILTER_PORTABLE)
target_include_directories(osfilter_portable PRIVATE
    $<TARGET_PROPERTY:osfilter_common,INTERFACE_INCLUDE_DIRECTORIES>)
target_link_libraries(osfilter_portable PRIVATE PkgConfig::JANSSON)

# Loaded with dlopen, as a host loads it.
osfilter_test(cases cases.c LINK ${CMAKE_DL_LIBS})
target_compile_definitions(test_cases PRIVATE
    LIBRARY="$<TARGET_FILE:osfilter>" PORTABLE_LIBRARY="$<TARGET_FILE:osfilter_portable>")
add_dependencies(test_cases osfilter osfilter_portable)

add_library(test_fixtures STATIC fixtures.c reviews.c)
target_link_libraries(test_fixtures PUBLIC test_support)

# Through the shared library's exports.
foreach(name admission arguments assess bad_input batch daemon_sets extender_filter extender_preempt
        guess limits node_sets rule)
    osfilter_test(${name} ${name}.c LINK test_fixtures osfilter)
endforeach()

# From the inside.
osfilter_test(common common.c)
osfilter_test(vector_paths vector_paths.c LINK osfilter_objects)
osfilter_test(allocations allocations.c LINK osfilter_objects test_fixtures)
target_link_options(test_allocations PRIVATE
    LINKER:--wrap=malloc,--wrap=calloc,--wrap=realloc,--wrap=free)
