/* Typed fields give what JSON gives, for pods and for nodes. */
#include <inttypes.h>

#include "lib/random_objects.h"
#include "lib/rule/assessments.h"
#include "lib/typed.h"

static const char *shown(const char *text)
{
    return text ? text : "-";
}

static const char *describe(const osfilter_pod *pod)
{
    const osfilter_assessment *a = assessed(pod, NULL);
    const char *text =
        formatted("%s %s %s %s %s %u", summary_of(a), messages_of(a), shown(a->linux_ruled_out_by),
                  shown(a->windows_ruled_out_by), a->guess_cause, a->guessed);
    const osfilter_platform_set sets[] = { a->schedulable, a->admitted, a->fitting,
                                           a->doubtful,    a->excluded, a->remedy->platforms };
    for (size_t i = 0; i < COUNT_OF(sets); i++)
        text = formatted("%s %" PRIx64, text, sets[i]);
    osfilter_image_use use = { sizeof use };
    for (size_t i = 0; osfilter_pod_image(pod, i, &use) == OSFILTER_OK; i++)
        text =
            formatted("%s, %u %s %s %s %s %s %s %u", text, use.is_missing, use.container, use.image,
                      use.built_for, use.error, use.doubt, use.doubt_message, use.is_volume);
    return text;
}

static osfilter_verdict in_a_set(const osfilter_pod *pod, osfilter_node_fields fields)
{
    osfilter_nodes *nodes = nodes_of("[]");
    osfilter_verdict verdict;
    fields.name = (osfilter_text){ "n", 1 };
    require(osfilter_nodes_put_fields(nodes, &fields, NULL) == OSFILTER_OK);
    require(osfilter_filter(pod, nodes, &verdict, 1) == OSFILTER_OK);
    osfilter_nodes_free(nodes);
    return verdict;
}

static void assert_ways_agree(json_t *pod, json_t *node, const osfilter_options *options)
{
    const char *pod_json = dump_of(pod), *node_json = dump_of(node);
    const char *what = formatted("%s on %s", pod_json, node_json);
    const osfilter_pod_fields pod_fields = pod_fields_of(pod);
    const osfilter_node_fields node_fields = node_fields_of(node);

    osfilter_pod *parsed, *typed;
    assert_number(what, osfilter_pod_parse(WITH_LEN(pod_json), options, &parsed, NULL), 0);
    assert_number(what, osfilter_pod_from_fields(&pod_fields, options, &typed, NULL), 0);
    assert_same(what, describe(typed), describe(parsed));

    osfilter_verdict expected, found;
    require(osfilter_check(WITH_LEN(pod_json), WITH_LEN(node_json), options, &expected, NULL) == 0);
    assert_number(what, osfilter_pod_judge(typed, &node_fields, &found, NULL), OSFILTER_OK);
    assert_number(what, found, expected);
    assert_number(what, in_a_set(typed, node_fields), expected);
    osfilter_pod_free(typed);
    osfilter_pod_free(parsed);
}

static const char *const case_files[] = { "kubelet", "derived", "apiserver" };

START_TEST(on_every_recorded_case)
{
    json_t *cases = recorded_cases(case_files[_i]);
    ck_assert_uint_gt(json_array_size(cases), 50);
    for (size_t i = 0; i < json_array_size(cases); i++) {
        json_t *pod = member_at(json_array_get(cases, i), "pod");
        json_t *node = member_at(json_array_get(cases, i), "node");
        for (osfilter_systems system = 0; system <= OSFILTER_WINDOWS; system++) {
            const osfilter_options options = assuming(system);
            assert_ways_agree(pod, node ? node : tree_of(requoted(LINUX("n"))), &options);
        }
    }
}
END_TEST

START_TEST(on_random_objects)
{
    seed_random(_i);
    const osfilter_options imaged = with_images(0);
    for (int i = 0; i < 300; i++) {
        osfilter_options options = random_below(2) ? imaged : assuming(0);
        options.default_os = (osfilter_systems)random_below(3);
        if (!options.default_os && random_below(3) > 0)
            options = on_platforms(options, random_platforms());
        if (random_below(3) == 0) {
            options = with_runtime_classes(options);
            options.read_as = (uint32_t)random_below(3);
        }
        json_t *pod = random_pod();
        assert_ways_agree(pod, random_below(4) ? random_node() : random_virtual_node(), &options);
    }
}
END_TEST

START_TEST(among_detailed_nodes)
{
    seed_random(1);
    for (int i = 0; i < 400; i++) {
        json_t *cluster = random_cluster(), *pod = i % 4 ? random_pod_for_cluster() : random_pod();
        osfilter_nodes *put = detailed_nodes_of("[]");
        for (size_t j = 0; j < json_array_size(cluster); j++) {
            const osfilter_node_fields fields = node_fields_of(json_array_get(cluster, j));
            require(osfilter_nodes_put_fields(put, &fields, NULL) == OSFILTER_OK);
        }

        osfilter_options options = with_images(0);
        options.nodes = detailed_nodes_of(dump_of(cluster));
        options = on_platforms(options, "nodes");
        osfilter_pod *parsed = pod_with(dump_of(pod), &options), *typed;
        const osfilter_pod_fields fields = pod_fields_of(pod);
        options.nodes = put;
        options = on_platforms(options, "nodes");
        require(osfilter_pod_from_fields(&fields, &options, &typed, NULL) == OSFILTER_OK);
        assert_same(dump_of(pod), describe(typed), describe(parsed));
        osfilter_pod_free(typed);
        osfilter_pod_free(parsed);
    }
}
END_TEST

/* A set of real nodes is filtered by OS class where it can be, and one odd node ends that. */
START_TEST(a_changing_set_agrees_with_its_nodes_one_by_one)
{
    enum {
        MOST_NODES = 40
    };

    seed_random(_i);
    const osfilter_options imaged = with_images(OSFILTER_LINUX), plain = assuming(OSFILTER_LINUX);
    osfilter_nodes *nodes = nodes_of("[]");
    osfilter_node_fields by_name[MOST_NODES];
    for (int step = 0; step < 400; step++) {
        size_t slot = random_below(MOST_NODES);
        by_name[slot] = node_fields_of(random_below(60) ? random_node() : random_virtual_node());
        by_name[slot].name = (osfilter_text){ formatted("%c", (char)('A' + slot)), 1 };
        require(osfilter_nodes_put_fields(nodes, &by_name[slot], NULL) == OSFILTER_OK);
        for (size_t count = step % 100 == 99 ? 200 : random_below(2); count > 0; count--)
            osfilter_nodes_remove(nodes, &(char){ (char)('A' + random_below(MOST_NODES)) }, 1);

        const char *json = dump_of(random_pod());
        osfilter_pod *pod = pod_with(json, random_below(4) ? &plain : &imaged);
        osfilter_verdict verdicts[MOST_NODES], alone;
        require(osfilter_filter(pod, nodes, verdicts, MOST_NODES) == OSFILTER_OK);
        for (size_t i = 0; i < osfilter_nodes_count(nodes); i++) {
            slot = (size_t)(osfilter_nodes_name(nodes, i, NULL)[0] - 'A');
            require(osfilter_pod_judge(pod, &by_name[slot], &alone, NULL) == OSFILTER_OK);
            require(verdicts[i] == alone);
        }
        osfilter_pod_free(pod);
    }
    osfilter_nodes_free(nodes);
}
END_TEST

START_TEST(a_name_or_a_term_needs_no_flag)
{
    static const osfilter_term empty = { 0 };
    static const struct {
        osfilter_pod_fields fields;
        const char *reason;
    } rows[] = {
        { { sizeof rows->fields, .os_name = { "windows", 7 } }, "PodOSNotSupported" },
        { { sizeof rows->fields, .required_terms = &empty, 1 }, "NodeAffinity" },
    };
    const osfilter_node_fields node = node_fields_of(tree_of(requoted(LINUX("n"))));
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        osfilter_pod *pod;
        require(osfilter_pod_from_fields(&rows[i].fields, NULL, &pod, NULL) == OSFILTER_OK);
        assert_same("the verdict", osfilter_verdict_reason(in_a_set(pod, node)), rows[i].reason);
        osfilter_pod_free(pod);
    }
}
END_TEST

/* ---- Unsound fields -------------------------------------------------------------------------- */

#define NO_DATA \
    {           \
        NULL, 1 \
    }

static const osfilter_text no_data[] = { NO_DATA };
static const osfilter_requirement bad_requirements[] = { { NO_DATA },
                                                         { .operator_name = NO_DATA },
                                                         { .value_count = 1 } };
static const osfilter_term bad_terms[] = {
    { &bad_requirements[0], 1 },
    { &bad_requirements[1], 1 },
    { .match_fields = &bad_requirements[2], 1 },
    { NULL, 1 },
};
static const osfilter_label empty_label;
static const osfilter_toleration_scope bad_scope = { .effect = NO_DATA };
static const osfilter_container bad_containers[] = {
    { .name = NO_DATA },       { .image = NO_DATA }, { .image_pull_policy = NO_DATA },
    { .command = no_data, 1 }, { OSFILTER_HAS_OS },  { .reserved = 1 },
};

static const struct {
    osfilter_pod_fields fields;
    const char *message;
} unsound[] = {
    { { .label_count = 1 }, "fields.labels" },
    { { .annotation_count = 1 }, "fields.annotations" },
    { { .owner_kinds = no_data, 1 }, "fields.owner_kinds" },
    { { .os_name = NO_DATA }, "fields.os_name" },
    { { .node_name = NO_DATA }, "fields.node_name" },
    { { .runtime_class_name = NO_DATA }, "fields.runtime_class_name" },
    { { .resource_name_count = 1 }, "fields.resource_names" },
    { { .node_selector_count = 1 }, "fields.node_selector" },
    { { .required_term_count = 1 }, "fields.required_terms" },
    { { .required_terms = &bad_terms[0], 1 }, "fields.required_terms" },
    { { .required_terms = &bad_terms[1], 1 }, "fields.required_terms" },
    { { .preferred_terms = &bad_terms[2], 1 }, "fields.preferred_terms" },
    { { .preferred_terms = &bad_terms[3], 1 }, "fields.preferred_terms" },
    { { .toleration_count = 1 }, "fields.tolerations" },
    { { .toleration_count = 1, .tolerations = &empty_label, .toleration_scopes = &bad_scope },
      "fields.toleration_scopes" },
    { { .container_count = 1 }, "fields.containers" },
    { { .containers = &bad_containers[0], 1 }, "fields.containers" },
    { { .containers = &bad_containers[1], 1 }, "fields.containers" },
    { { .containers = &bad_containers[2], 1 }, "fields.containers" },
    { { .containers = &bad_containers[3], 1 }, "fields.containers" },
    { { .containers = &bad_containers[4], 1 }, "0x8" },
    { { .containers = &bad_containers[5], 1 }, "0x1" },
    { { .flags = 32 }, "0x20" },
};

START_TEST(unsound_pod_fields_are_refused)
{
    osfilter_pod_fields fields = unsound[_i].fields;
    fields.size = sizeof fields;
    osfilter_pod *pod = (void *)&fields;
    osfilter_error error;
    assert_number(unsound[_i].message, osfilter_pod_from_fields(&fields, NULL, &pod, &error),
                  OSFILTER_ERROR_ARGUMENT);
    assert_contains("the message", error.message, unsound[_i].message);
    ck_assert_ptr_null(pod);
}
END_TEST

START_TEST(null_and_unsized_arguments_are_refused)
{
    osfilter_pod *pod;
    osfilter_pod_fields fields = { 0 };
    const osfilter_options unsized = { 0 };
    require(osfilter_pod_from_fields(&fields, NULL, &pod, NULL) == OSFILTER_ERROR_ARGUMENT);
    fields.size = sizeof fields;
    require(osfilter_pod_from_fields(NULL, NULL, &pod, NULL) == OSFILTER_ERROR_ARGUMENT);
    require(osfilter_pod_from_fields(&fields, NULL, NULL, NULL) == OSFILTER_ERROR_ARGUMENT);
    require(osfilter_pod_from_fields(&fields, &unsized, &pod, NULL) == OSFILTER_ERROR_ARGUMENT);
    require(osfilter_pod_from_fields(&fields, NULL, &pod, NULL) == OSFILTER_OK);

    const osfilter_node_fields nodes[] = {
        { sizeof *nodes },
        { sizeof *nodes, .architecture = NO_DATA },
        { sizeof *nodes, .kernel_version = NO_DATA },
    };
    osfilter_verdict verdict = OSFILTER_FITS;
    require(osfilter_pod_judge(pod, &nodes[0], NULL, NULL) == OSFILTER_ERROR_ARGUMENT);
    require(osfilter_pod_judge(NULL, &nodes[0], &verdict, NULL) == OSFILTER_ERROR_ARGUMENT);
    require(osfilter_pod_judge(pod, NULL, &verdict, NULL) == OSFILTER_ERROR_ARGUMENT);
    require(osfilter_pod_judge(pod, &nodes[1], &verdict, NULL) == OSFILTER_ERROR_ARGUMENT);
    require(osfilter_pod_judge(pod, &nodes[2], &verdict, NULL) == OSFILTER_ERROR_ARGUMENT);
    assert_number("a failure rejects", verdict, 0);
    osfilter_pod_free(pod);
}
END_TEST

static const osfilter_runtime_class bad_classes[] = { { NO_DATA }, { .node_selector_count = 1 } };

static const struct {
    osfilter_options options;
    const char *message;
} bad_options[] = {
    { { .read_as = 3 }, "options.read_as is 3" },
    { { .has_skip_label = 2 }, "options.has_skip_label" },
    { { .tolerated_architecture_count = 1 }, "options.tolerated_architectures" },
    { { .tolerated_architectures = &(const osfilter_text){ "aarch64", 7 }, 1 }, "[0] is no value" },
    { { .skipped_image_count = 1 }, "options.skipped_images" },
    { { .skipped_images = &(const osfilter_text){ "a\0b", 3 }, 1 }, "skipped_images[0] has a NUL" },
    { { .skipped_images = &(const osfilter_text){ "", 1025 }, 1 }, "over 1024 bytes" },
    { { .trust_single_manifests = 2 }, "options.trust_single_manifests" },
    { { .is_manifest = 2 }, "options.is_manifest" },
    { { .namespace_selector = NO_DATA }, "options.namespace_selector" },
    { { .runtime_class_count = 1 }, "options.runtime_classes" },
    { { .runtime_classes = &bad_classes[0], 1 }, "options.runtime_classes" },
    { { .runtime_classes = &bad_classes[1], 1 }, "options.runtime_classes" },
};

START_TEST(unsound_options_are_refused)
{
    osfilter_options options = bad_options[_i].options;
    options.size = sizeof options;
    osfilter_pod *pod;
    osfilter_error error;
    require(osfilter_pod_parse("{}", 2, &options, &pod, &error) == OSFILTER_ERROR_ARGUMENT);
    assert_contains("the message", error.message, bad_options[_i].message);
    require(osfilter_options_check(&options, &error) == OSFILTER_ERROR_ARGUMENT);
    assert_contains("the check's", error.message, bad_options[_i].message);
}
END_TEST

void add_tests(TCase *tests)
{
    ADD_ROWS(tests, on_every_recorded_case, case_files);
    tcase_add_loop_test(tests, on_random_objects, 0, 4);
    tcase_add_test(tests, among_detailed_nodes);
    tcase_add_loop_test(tests, a_changing_set_agrees_with_its_nodes_one_by_one, 0, 3);
    tcase_add_test(tests, a_name_or_a_term_needs_no_flag);
    ADD_ROWS(tests, unsound_pod_fields_are_refused, unsound);
    tcase_add_test(tests, null_and_unsized_arguments_are_refused);
    ADD_ROWS(tests, unsound_options_are_refused, bad_options);
}
