# Tests link these objects too, to reach inside the library and to fail its allocations.
add_library(osfilter_objects OBJECT
    arguments.c
    assessment.c
    check.c
    images.c
    node_fields.c
    nodes.c
    platforms.c
    pod.c
    pod_fields.c
    json/image_reader.c
    json/node_lists.c
    json/node_reader.c
    json/pod_reader.c
    json/pod_spans.c
    nodeset/filter.c
    nodeset/node_details.c
    nodeset/node_set.c
    nodeset/platform_table.c
    nodeset/spread.c
    nodeset/survey.c
    nodeset/word_table.c
    protocol/admission.c
    protocol/admission_review.c
    protocol/admit.c
    protocol/admit_daemon_set.c
    protocol/admit_pod_update.c
    protocol/affinity.c
    protocol/daemon_set.c
    protocol/extender.c
    protocol/extender_filter.c
    protocol/extender_preempt.c
    protocol/pin_patch.c
    protocol/reply.c
    protocol/room.c
    protocol/terraform.c
    protocol/tolerations.c
    protocol/tree.c
    protocol/warnings.c
    rule/architecture.c
    rule/assess.c
    rule/assumed_list.c
    rule/doubt.c
    rule/exclusions.c
    rule/finding_text.c
    rule/findings.c
    rule/fit_table.c
    rule/guess.c
    rule/image_set.c
    rule/move.c
    rule/node_demands.c
    rule/pin_policy.c
    rule/platform.c
    rule/platform_list.c
    rule/pod.c
    rule/pod_builder.c
    rule/pod_images.c
    rule/refusal.c
    rule/remedy.c
    rule/schedulable.c
    rule/selection.c
    rule/selection_builder.c
    rule/skipped_images.c
    rule/stale_pin.c
    rule/toleration.c
    rule/verdict_text.c
    rule/windows_hints.c
    rule/windows_version.c)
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
    SOVERSION 2
    LIBRARY_OUTPUT_DIRECTORY ${LIBRARY_DIR}
    LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/osfilter.map
    PUBLIC_HEADER ${PROJECT_SOURCE_DIR}/include/osfilter.h)

install(TARGETS osfilter EXPORT osfilter)
