# Tests link these objects too, to reach inside the library and to fail its allocations.
add_library(osfilter_objects OBJECT
    admission.c
    arguments.c
    assess.c
    check.c
    daemon_set.c
    extender.c
    extender_filter.c
    extender_preempt.c
    filter.c
    guess.c
    index.c
    node_reader.c
    node_set.c
    nodes.c
    pin.c
    platform.c
    platform_table.c
    pod.c
    pod_fields.c
    reply.c
    review.c
    schedulable.c
    selection.c
    selection_reader.c
    spread.c
    words.c)
target_link_libraries(osfilter_objects PUBLIC osfilter_common PkgConfig::JANSSON)
target_compile_options(osfilter_objects PRIVATE -fno-semantic-interposition)

add_library(osfilter SHARED)
add_library(osfilter::osfilter ALIAS osfilter)
target_link_libraries(osfilter PRIVATE $<BUILD_INTERFACE:osfilter_objects>)
target_include_directories(osfilter PUBLIC
    $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
    $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_link_options(osfilter PRIVATE LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/osfilter.map)
set_target_properties(osfilter PROPERTIES
    VERSION ${PROJECT_VERSION}
    SOVERSION 1
    LIBRARY_OUTPUT_DIRECTORY ${LIBRARY_DIR}
    LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/osfilter.map
    PUBLIC_HEADER ${PROJECT_SOURCE_DIR}/include/osfilter.h)

install(TARGETS osfilter EXPORT osfilter)
