/* Random pods, images and lists, against osfilter_filter() on a node of each listed platform. Both
 * ways to write are held to it: the webhook's patch, and a manifest's selector. */
#include "lib/protocol/reviews.h"
#include "lib/random_objects.h"

static osfilter_nodes *node_of_each(const osfilter_platforms *list)
{
    osfilter_nodes *nodes = nodes_of("[]");
    const char *name;
    for (size_t i = 0; (name = osfilter_platforms_name(list, i, NULL)); i++) {
        char *os = formatted("%s", name), *arch = strchr(os, '/'), *build = strchrnul(arch, ':');
        const char *label = build[0] ? formatted("," LABEL(BUILD, "%s"), build + 1) : "";
        *arch++ = *build = '\0';
        const char *node = requoted(
            NODE("", LABEL(OS, "%s") "," LABEL(BETA_OS, "%s") "," LABEL(ARCH, "%s") "%s", ""), os,
            os, arch, label);
        require(osfilter_nodes_add(nodes, WITH_LEN(node), NULL) == OSFILTER_OK);
    }
    return nodes;
}

struct trial {
    const char *what;
    osfilter_options options;
    osfilter_nodes *nodes;
};

static osfilter_platform_set fits(const struct trial *t, json_t *json,
                                  const osfilter_options *options)
{
    osfilter_verdict verdicts[64];
    osfilter_pod *pod = pod_with(dump_of(json), options);
    require(osfilter_filter(pod, t->nodes, verdicts, sizeof verdicts) == OSFILTER_OK);
    osfilter_pod_free(pod);
    osfilter_platform_set set = 0;
    for (size_t i = 0; i < osfilter_nodes_count(t->nodes); i++)
        set |= verdicts[i] == OSFILTER_FITS ? UINT64_C(1) << i : 0;
    return set;
}

/* With no list and no guess. */
static osfilter_platform_set runs_on(const struct trial *t, json_t *pod)
{
    const osfilter_options options = with_images(0);
    return fits(t, pod, &options);
}

/* All that a stock scheduler looks at. */
static osfilter_platform_set reaches(const struct trial *t, json_t *pod)
{
    json_t *seen = tree_of("{\"spec\":{}}");
    json_object_set(member_at(seen, "spec"), "nodeSelector", member_at(pod, "spec.nodeSelector"));
    json_object_set(member_at(seen, "spec"), "affinity", member_at(pod, "spec.affinity"));
    return fits(t, seen, NULL);
}

/* Only its static strings may be used. */
static osfilter_assessment assess(const struct trial *t, json_t *json)
{
    osfilter_assessment a = { sizeof a };
    osfilter_pod *pod = pod_with(dump_of(json), &t->options);
    require(osfilter_pod_assess(pod, &a) == OSFILTER_OK);
    osfilter_pod_free(pod);
    return a;
}

static json_t *with_selector(json_t *pod, const osfilter_assessment *a)
{
    pod = tree_of(dump_of(pod));
    if (!member_at(pod, "spec.nodeSelector"))
        json_object_set_new(member_at(pod, "spec"), "nodeSelector", json_object());
    json_t *selector = member_at(pod, "spec.nodeSelector");
    if (a->pin)
        json_object_set_new(selector, OS,
                            json_string(a->pin == OSFILTER_LINUX ? "linux" : "windows"));
    if (a->pin_architecture)
        json_object_set_new(selector, ARCH, json_string(a->pin_architecture));
    return pod;
}

static bool is_scheduled_by_platform(json_t *pod, const osfilter_assessment *a)
{
    return !a->left_alone && !member_at(pod, "spec.nodeName") &&
           !strstr(dump_of(member_at(pod, "metadata")), "DaemonSet");
}

static void assert_safe(const struct trial *t, json_t *pod, json_t *written, bool was_told)
{
    const osfilter_assessment a = assess(t, pod);
    const bool is_guess = a.pin && a.pin_reason == a.guess_cause && a.pin == a.guessed;
    const osfilter_platform_set ran = runs_on(t, pod), runs = runs_on(t, written);
    const osfilter_platform_set kept =
        is_guess ? reaches(t, with_selector(pod, &(osfilter_assessment){ .pin = a.pin }))
                 : UINT64_MAX;
    ck_assert_msg(!(ran & kept & ~runs), "%s: a platform was removed: %s", t->what,
                  dump_of(written));
    ck_assert_msg(!is_scheduled_by_platform(pod, &a) || !(reaches(t, written) & ~runs) || was_told,
                  "%s: it may fail in silence: %s", t->what, dump_of(written));
}

static bool try_manifest(const struct trial *t, json_t *pod)
{
    const osfilter_assessment before = assess(t, pod);
    assert_number(t->what, before.platforms_schedulable, reaches(t, pod));
    assert_number(t->what, before.platforms_fitting, runs_on(t, pod));

    json_t *written = with_selector(pod, &before);
    const osfilter_assessment after = assess(t, written);
    assert_safe(t, pod, written, after.finding || after.image_finding);
    ck_assert_msg(!after.pin && !after.pin_architecture, "%s: a second pass writes more", t->what);
    return before.pin_architecture;
}

/* admit_with() checks the second pass. */
static bool try_webhook(const struct trial *t, json_t *pod)
{
    const osfilter_assessment a = assess(t, pod);
    if (a.has_skip_label)
        return false;
    const struct admitted result =
        admit_with(requoted(NEW_POD("%s"), dump_of(pod)), &t->options, 0);
    json_t *written = result.patched ? result.patched : pod;
    const osfilter_assessment after = assess(t, written);
    assert_safe(t, pod, written, after.finding || after.image_finding);
    assert_number(t->what, reaches(t, written), a.platforms_left);
    if (a.needs_choice)
        assert_contains(t->what, result.warning, "no one selector");
    return a.needs_choice;
}

START_TEST(what_is_written_is_safe_and_enough)
{
    seed_random(_i);
    size_t architectures = 0, choices = 0;
    for (int i = 0; i < 400; i++) {
        const char *list = random_platforms();
        json_t *pod = random_pod();
        const bool guesses = strstr(list, "linux") && random_below(2);
        struct trial t = { formatted("%s on %s", dump_of(pod), list),
                           on_platforms(with_images(guesses ? OSFILTER_LINUX : 0), list) };
        t.nodes = node_of_each(t.options.platforms);

        osfilter_options unlisted = t.options;
        unlisted.platforms = NULL;
        assert_number("verdicts", fits(&t, pod, &t.options), fits(&t, pod, &unlisted));
        architectures += try_manifest(&t, pod);
        choices += try_webhook(&t, pod);
        osfilter_nodes_free(t.nodes);
    }
    ck_assert_uint_gt(architectures, 5);
    ck_assert_uint_gt(choices, 0);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, what_is_written_is_safe_and_enough, 0, 8);
}
