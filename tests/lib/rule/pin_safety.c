/* What ran before osfilter touched it runs afterwards: a pin that is not a guess, with any
 * exclusions, removes no node that would have run the pod. admit() checks the second pass. */
#include "lib/protocol/reviews.h"
#include "lib/random_objects.h"

static bool mentions(json_t *pod, const char *path, const char *word)
{
    const char *json = dump_of(member_at(pod, path));
    return json && strstr(json, word);
}

/* A virtual node is tainted, so a pod gets there by naming that taint, or by tolerating all and
 * selecting it. One that merely tolerates all is the limit that docs/rule.md states. */
static bool asks_for_virtual_nodes(json_t *pod)
{
    return mentions(pod, "spec.tolerations", "virtual-kubelet.io/provider") ||
           (mentions(pod, "spec.tolerations", "Exists") &&
            (mentions(pod, "spec.nodeSelector", "virtual-kubelet") ||
             mentions(pod, "spec.affinity", "virtual-kubelet")));
}

/* The other limit: spec.resources means Linux, unless something else in the pod speaks against it. */
static bool is_saved_by_an_old_kubelet(json_t *patched, json_t *node)
{
    return mentions(patched, "metadata.annotations", "spec.resources") &&
           mentions(node, "status.nodeInfo", "v1.33") &&
           mentions(node, "status.nodeInfo", "windows") && !mentions(patched, "spec", "\"pool\"") &&
           !mentions(patched, "spec.containers", "ltsc") &&
           !mentions(patched, "spec", "windowsOptions") &&
           !mentions(patched, "spec", "runtimeClass");
}

static bool runs_on(json_t *pod, json_t *node, const osfilter_options *options)
{
    osfilter_verdict verdict;
    const char *pod_json = dump_of(pod), *node_json = dump_of(node);
    require(osfilter_check(WITH_LEN(pod_json), WITH_LEN(node_json), options, &verdict, NULL) == 0);
    return verdict == OSFILTER_FITS;
}

static const struct {
    const char *review;
    const char *path;
} kinds[] = {
    { NEW_POD("%s"), NULL },
    { NEW_DAEMON_SET(DAEMON_SET("", "%s")), "spec.template" },
};

START_TEST(a_pin_removes_no_node_that_would_have_run_the_pod)
{
    seed_random(_i);
    const osfilter_options plain = assuming(0),
                           imaged =
                               on_platforms(with_images(0), USUAL
                                            ",windows/amd64:10.0.14393,windows/amd64:10.0.27000");
    size_t pinned = 0, compared = 0;
    for (int i = 0; i < 250; i++) {
        const osfilter_options *options = random_below(2) ? &plain : &imaged;
        json_t *pod = random_pod();
        size_t kind = random_below(COUNT_OF(kinds));
        const char *hole = strstr(kinds[kind].review, "%s");
        const char *review = requoted("%.*s%s%s", (int)(hole - kinds[kind].review),
                                      kinds[kind].review, dump_of(pod), hole + 2);
        json_t *patched = admit_with(review, options, 0).patched;
        if (!patched)
            continue;
        pinned++;
        patched = kinds[kind].path ? member_at(patched, kinds[kind].path) : patched;

        for (int j = 0; j < 12; j++) {
            bool is_virtual = j % 3 == 0;
            json_t *node = is_virtual ? random_virtual_node() : random_node();
            if ((is_virtual && !asks_for_virtual_nodes(pod)) || !runs_on(pod, node, options) ||
                is_saved_by_an_old_kubelet(patched, node))
                continue;
            compared++;
            ck_assert_msg(runs_on(patched, node, options), "%.1500s no longer runs on %s",
                          dump_of(patched), dump_of(node));
        }
    }
    ck_assert_uint_gt(pinned, 25);
    ck_assert_uint_gt(compared, 50);
}
END_TEST

/* With all its images read, a pod that can run anywhere is kept off every usual node where not. */
START_TEST(a_patched_pod_is_scheduled_only_where_its_images_run)
{
    seed_random(100 + _i);
    const osfilter_options imaged = with_images(OSFILTER_LINUX);
    const osfilter_options as_the_scheduler = assuming(0), as_the_node = with_images(0);
    size_t compared = 0;
    for (int i = 0; i < 250; i++) {
        json_t *pod = random_pod();
        struct admitted result = admit_with(requoted(NEW_POD("%s"), dump_of(pod)), &imaged, 0);
        if (!result.patched || result.warning || member_at(pod, "spec.nodeName") ||
            mentions(pod, "metadata", "DaemonSet"))
            continue;
        for (int j = 0; j < 8; j++) {
            json_t *node = random_node();
            if (mentions(node, "metadata", "14393") || mentions(node, "metadata", "27000") ||
                !runs_on(result.patched, node, &as_the_scheduler))
                continue;
            compared++;
            ck_assert_msg(runs_on(result.patched, node, &as_the_node), "%.1500s may land on %s",
                          dump_of(result.patched), dump_of(node));
        }
    }
    ck_assert_uint_gt(compared, 20);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_pin_removes_no_node_that_would_have_run_the_pod, 0, 8);
    tcase_add_loop_test(tests, a_patched_pod_is_scheduled_only_where_its_images_run, 0, 4);
}
