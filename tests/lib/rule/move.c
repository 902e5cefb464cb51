/* Whether a pod can move to a destination, and what holds it back. */
#include "lib/rule/assessments.h"

#define FITS USES("any-linux")
#define IN_POOL SELECTOR("pool", "a")
#define HOST "kubernetes.io/hostname"
#define ON_HOST MATCH(HOST, "In", "'a'")
#define ANY_POOL MATCH("pool", "Exists", "")
#define TOLERATES_ARM64 TOLERATES("'key':'" ARCH "','value':'arm64'")

static const struct move_row {
    const char *name;
    const char *pod;
    const char *said; /* the state, @ the unfit images, ? the unknown, and what pins it */
    const char *to;   /* NULL for linux/arm64 */
    const char *nodes;
    unsigned settings;
    const char *namespace_selector;
    osfilter_platform_set running;
} rows[] = {
    { "a pod whose images are built for it", POD(FITS), "ready" },
    { "each image that is not blocks it", POD(USES_BOTH("amd64", "one-amd64")), "blocked@0@1" },
    { "so does a volume's index", POD(FITS "," MOUNTS("amd64")), "blocked@1" },
    { "but not its single manifest, which is data", POD(FITS "," MOUNTS("one-amd64")), "ready" },
    { "an unread image leaves it unknown", POD(USES_BOTH("any-linux", "broken")), "unknown?1" },
    { "and is named beside one that blocks", POD(USES_BOTH("broken", "amd64")), "blocked@1?0" },
    { "a placeholder is unread", POD(USES("auto")), "unknown?0" },
    { "an entry for Wasm proves nothing", POD(USES("wasm")), "unknown?0" },
    { "nor do no images", POD(""), "unknown" },
    { "a fallback is in doubt", POD(USES("amd64-armv7")), "unknown?0" },
    { "until the Nodes settle it", POD(USES("amd64-armv7")), "blocked@0", .nodes = AMD("a", "") },
    { "which they never do for a DaemonSet", POD(USES("amd64-armv7")), "unknown?0",
      .nodes = AMD("a", ""), TEMPLATE },
    { "a name that contradicts the image is in doubt", POD(USES("app-arm64")), "unknown?0" },
    { "even on the stated architecture", POD(USES("app-arm64")), "unknown?0", "linux/amd64" },

    { "a selector pins it", POD(FITS "," SELECTOR(ARCH, "amd64")), "pinned node-selector" },
    { "which is told while it is blocked", POD(USES("amd64") "," SELECTOR(BETA_ARCH, "amd64")),
      "blocked@0 node-selector" },
    { "one for the destination does not", POD(FITS "," SELECTOR(ARCH, "arm64")), "ready" },
    { "affinity pins it", POD(FITS "," AFFINITY(ARCH, "NotIn", "'arm64'")), "pinned affinity" },
    { "which may be the webhook's",
      POD_WITH(EXCLUDED(ARCH "=arm64"), FITS "," AFFINITY(ARCH, "NotIn", "'arm64'")),
      "pinned webhook" },
    { "a RuntimeClass pins it", POD(FITS "," CLASS("arm")), "pinned runtime-class", "linux/amd64" },
    { "so does its namespace", POD(FITS), "pinned namespace-selector",
      .namespace_selector = ARCH "=amd64" },
    { "unless that selects the destination", POD(FITS), "ready",
      .namespace_selector = ARCH "=arm64" },
    { "a node's name pins it", POD(FITS ",'nodeName':'amd-a'"), "pinned node-name" },
    { "among Nodes too", POD(FITS ",'nodeName':'amd-a'"), "pinned node-name",
      .nodes = BOTH_IN_POOL },
    { "unless it is one of the destination's", POD(FITS ",'nodeName':'arm-a'"), "ready",
      .nodes = BOTH_IN_POOL },
    { "or a scheduler gave it", POD(FITS ",'nodeName':'amd-a'"), "ready", .settings = UNBOUND },
    { "a host's name pins it", POD(FITS "," SELECTOR(HOST, "a")), "pinned node-name on " HOST },
    { "also as a field", POD(FITS "," TERMS("{" BY_NAME "}")),
      "pinned node-name on metadata.name" },
    { "but not the one that a DaemonSet's controller wrote",
      POD_WITH(OWNED_BY("DaemonSet"), FITS "," TERMS("{" BY_NAME "}")), "ready",
      .settings = UNBOUND },
    { "or in each of its terms",
      POD(FITS "," TERMS(TERM(ON_HOST "," ANY_POOL) "," TERM(ANY_POOL "," ON_HOST))),
      "pinned node-name on " HOST },
    { "but not in only one", POD(FITS "," TERMS(TERM(ON_HOST) "," TERM(ANY_POOL))),
      "ready on " HOST },
    { "nor one that it avoids", POD(FITS "," AFFINITY(HOST, "NotIn", "'a'")), "ready on " HOST },
    { "a namespace's pool pins it", POD(FITS), "pinned namespace-selector",
      .nodes = AMD("a", "") "," ARM("b", ""), .namespace_selector = "pool=a" },
    { "unless the destination has a Node in it", POD(FITS), "ready",
      .nodes = ARM("b", "") "," ARM("a", ""), .namespace_selector = "pool=a" },
    { "even where it selects one outside that", POD(FITS "," SELECTOR("pool", "b")),
      "pinned namespace-selector on pool", .nodes = ARM("b", "") "," ARM("a", ""),
      .namespace_selector = "pool=a" },
    { "a pool's label is told while the destination has no Node", POD(FITS "," IN_POOL),
      "ready on pool", .nodes = AMD("a", "") },
    { "it pins once none of those has it", POD(FITS "," IN_POOL), "pinned other-label on pool",
      .nodes = AMD("a", "") "," ARM("b", "") "," ARM("c", "") },
    { "and not if one has", POD(FITS "," IN_POOL), "ready on pool",
      .nodes = ARM("b", "") "," ARM("a", "") "," ARM("c", "") },
    { "a neutral label is not held against them", POD(FITS "," SELECTOR("spot", "a")), "ready",
      .nodes = BOTH_IN_POOL },

    { "a pod whose fields name another OS is left out", POD(FITS "," SPEC_OS("windows")),
      "left-out" },
    { "or whose images do", POD(USES("w2022")), "left-out" },
    { "its fields outweigh its images", POD(USES("w2022") "," SELECTOR(OS, "linux")), "blocked@0" },
    { "a multi-OS image is counted", POD(USES("multi")), "ready", W2022 },
    { "unless it is seen to run on the other", POD(USES("multi")), "left-out", W2022,
      .running = 1 },
    { "or is guessed to", POD(USES("multi")), "left-out", W2022, .settings = GUESS },
    { "but not while it is seen to run on both", POD(USES("multi")), "ready", W2022,
      .nodes = AMD("a", "") "," WIN("20348"), .settings = GUESS, .running = 3 },
    { "a mirror pod is left out", POD_WITH(OWNED_BY("Node"), FITS), "left-out" },

    { "an image for an older Windows blocks an upgrade", POD(USES("w2019")), "blocked@0", W2022 },
    { "and a selector on the build pins it", POD(USES("w2022") "," SELECTOR(BUILD, "10.0.17763")),
      "pinned node-selector", W2022 },
};

static const osfilter_move *move_of(const struct move_row *row)
{
    osfilter_options options =
        in_cluster(with_runtime_classes(with_images(row->settings & GUESS ? OSFILTER_LINUX : 0)),
                   row->nodes ? "nodes" : USUAL, row->nodes);
    options.destination = on_platforms(options, row->to ? row->to : "linux/arm64").platforms;
    options.read_as = row->settings & TEMPLATE  ? OSFILTER_AS_DAEMON_SET_TEMPLATE
                      : row->settings & UNBOUND ? OSFILTER_AS_UNBOUND
                                                : 0;
    if (row->namespace_selector)
        options.namespace_selector = (osfilter_text){ WITH_LEN(row->namespace_selector) };
    osfilter_pod *pod = pod_with(row->pod, &options);
    const osfilter_context context = { sizeof context, .seen_running = row->running };
    const osfilter_move *move = assessed(pod, &context)->to_destination;
    osfilter_pod_free(pod);
    return move;
}

START_TEST(says)
{
    const osfilter_move *move = move_of(&rows[_i]);
    const char *said = move->state;
    for (size_t i = 0; i < move->unfit_image_count; i++)
        said = formatted("%s@%zu", said, move->unfit_images[i]);
    for (size_t i = 0; i < move->unknown_image_count; i++)
        said = formatted("%s?%zu", said, move->unknown_images[i]);
    if (move->pinned_by)
        said = formatted("%s %s", said, move->pinned_by);
    if (move->other_label)
        said = formatted("%s on %s", said, move->other_label);
    assert_same(rows[_i].name, said, rows[_i].said);
}
END_TEST

static const struct move_row tolerations[] = {
    { "a pod with no toleration", POD(FITS), "lacks" },
    { "one with the taint's", POD(FITS "," TOLERATES_ARM64), "" },
    { "one that tolerates all", POD(FITS "," TOLERATES("'operator':'Exists'")), "" },
    { "another architecture's", POD(FITS "," TOLERATES_ARM64), "lacks", "linux/s390x" },
    { "another effect's", POD(FITS "," TOLERATES("'operator':'Exists','effect':'NoExecute'")),
      "lacks" },
    { "amd64 needs none", POD(FITS), "", "linux/amd64" },
};

START_TEST(tells_of_the_taint)
{
    const struct move_row *row = &tolerations[_i];
    assert_same(row->name, move_of(row)->lacks_toleration ? "lacks" : "", row->said);
}
END_TEST

START_TEST(needs_one_destination)
{
    osfilter_options options = with_images(0);
    ck_assert_ptr_null(assessment_of(POD(FITS), options)->to_destination);
    osfilter_error error;
    options.destination = on_platforms(options, "windows/amd64").platforms;
    ck_assert_int_eq(osfilter_options_check(&options, &error), OSFILTER_ERROR_ARGUMENT);
    assert_contains("the message", error.message, "name the build");
}
END_TEST

static const char *const fitting[][2] = {
    { "multi", MIXED },
    { "amd64-armv7", "linux/amd64" },
    { "broken", "" },
    { "wasm", "linux/amd64" },
};

START_TEST(an_image_fits_where_it_surely_runs)
{
    const osfilter_options options = on_platforms(with_images(0), MIXED);
    osfilter_platform_set set;
    ck_assert_int_eq(
        osfilter_images_fitting(options.images, WITH_LEN(fitting[_i][0]), options.platforms, &set),
        OSFILTER_OK);
    assert_same(fitting[_i][0], names_of(options.platforms, set), fitting[_i][1]);
}
END_TEST

START_TEST(fitting_refuses_bad_arguments)
{
    const osfilter_options o = with_images(0);
    osfilter_platform_set set = 1;
    ck_assert_int_eq(osfilter_images_fitting(o.images, "x", 1, o.platforms, &set),
                     OSFILTER_ERROR_NOT_FOUND);
    ck_assert_uint_eq(set, 0);
    const osfilter_status refusals[] = {
        osfilter_images_fitting(NULL, "x", 1, o.platforms, &set),
        osfilter_images_fitting(o.images, NULL, 1, o.platforms, &set),
        osfilter_images_fitting(o.images, "x", 1, NULL, &set),
        osfilter_images_fitting(o.images, "x", 1, o.platforms, NULL),
    };
    for (size_t i = 0; i < COUNT_OF(refusals); i++)
        ck_assert_int_eq(refusals[i], OSFILTER_ERROR_ARGUMENT);
}
END_TEST

void add_tests(TCase *tests)
{
    ADD_ROWS(tests, says, rows);
    ADD_ROWS(tests, tells_of_the_taint, tolerations);
    ADD_ROWS(tests, an_image_fits_where_it_surely_runs, fitting);
    tcase_add_test(tests, needs_one_destination);
    tcase_add_test(tests, fitting_refuses_bad_arguments);
}
