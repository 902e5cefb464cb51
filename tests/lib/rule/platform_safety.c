/* Random pods, images and lists, against osfilter_filter() on a node of each listed platform. Each
 * way to write is held to it: the webhook's patch, a manifest's selector, and our advice. */
#include "lib/protocol/reviews.h"
#include "lib/random_objects.h"
#include "lib/rule/assessments.h"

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

/* With no guess. */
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

static const osfilter_assessment *assess(const struct trial *t, json_t *pod)
{
    return assessment_of(dump_of(pod), t->options);
}

static bool is_scheduled_by_platform(json_t *pod, const osfilter_assessment *a)
{
    return !a->left_alone && !member_at(pod, "spec.nodeName") &&
           !strstr(dump_of(member_at(pod, "metadata")), "DaemonSet");
}

static void assert_safe(const struct trial *t, json_t *pod, json_t *written)
{
    const osfilter_assessment *a = assess(t, pod), *after = assess(t, written);
    const osfilter_platform_set ran = runs_on(t, pod), runs = runs_on(t, written);
    const osfilter_platform_set kept =
        a->guessed ? osfilter_platforms_of(a->platforms, a->guessed) : UINT64_MAX;
    ck_assert_msg(!(ran & kept & ~runs), "%s: a platform was removed: %s", t->what,
                  dump_of(written));
    ck_assert_msg(!is_scheduled_by_platform(pod, a) || !(reaches(t, written) & ~after->fitting) ||
                      after->finding_count,
                  "%s: it may fail in silence: %s", t->what, dump_of(written));
}

/* Returns whether it wrote an OS and an architecture. */
static bool try_manifest(const struct trial *t, json_t *pod)
{
    const osfilter_assessment *a = assess(t, pod);
    assert_number(t->what, a->schedulable, reaches(t, pod));
    assert_number(t->what, a->fitting | a->doubtful, runs_on(t, pod));

    json_t *fixed = with_remedy(pod, a->fix), *pinned = with_remedy(pod, a->preventive_fix);
    assert_safe(t, pod, fixed);
    assert_safe(t, pod, pinned);
    assert_number(t->what, a->fix->platforms, reaches(t, fixed));
    assert_number(t->what, a->preventive_fix->platforms, reaches(t, pinned));
    ck_assert_msg(!assess(t, fixed)->fix->selector_count &&
                      !assess(t, pinned)->preventive_fix->selector_count,
                  "%s: a second pass writes more", t->what);
    return a->fix->selector_count == 2;
}

/* Returns whether it was a choice. */
static bool try_advice(const struct trial *t, json_t *pod)
{
    const osfilter_remedy *remedy = assess(t, pod)->remedy;
    if (remedy->selector_count > 0 && remedy->selector[0].value.len == 0)
        return false;
    json_t *advised = with_remedy(pod, remedy);
    const osfilter_assessment *after = assess(t, advised);
    assert_number(t->what, remedy->platforms, reaches(t, advised));
    for (size_t i = 0; i < after->finding_count; i++)
        ck_assert_msg(!after->findings[i]->remedy, "%s: the advice leaves %s", t->what,
                      summary_of(after));
    return remedy->choices;
}

/* admit_with() checks the second pass. */
static void try_webhook(const struct trial *t, json_t *pod)
{
    const osfilter_assessment *a = assess(t, pod);
    if (a->has_skip_label || !osfilter_platforms_name(a->platforms, 1, NULL))
        return;
    const struct admitted result =
        admit_with(requoted(NEW_POD("%s"), dump_of(pod)), &t->options, 0);
    json_t *written = result.patched ? result.patched : pod;
    assert_safe(t, pod, written);
    if (a->remedy->choices)
        assert_contains(t->what, result.warning, "no one selector");
    else if (is_scheduled_by_platform(pod, a))
        assert_number(t->what, reaches(t, written),
                      a->remedy->platforms & a->preventive_fix->platforms);
}

START_TEST(what_is_written_is_safe_and_enough)
{
    seed_random(_i);
    size_t architectures = 0, choices = 0;
    for (int i = 0; i < 300; i++) {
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
        choices += try_advice(&t, pod);
        try_webhook(&t, pod);
        osfilter_nodes_free(t.nodes);
    }
    ck_assert_uint_gt(architectures, 2);
    ck_assert_uint_gt(choices, 0);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, what_is_written_is_safe_and_enough, 0, 4);
}
