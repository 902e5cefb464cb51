/* Random pods among random Nodes, against a scheduler and a table of images that are written here.
 * The webhook's patch, `fix` and `pin` are each held to them. */
#include "lib/protocol/reviews.h"
#include "lib/random_objects.h"
#include "lib/rule/assessments.h"

static const char *string_at(json_t *object, const char *key)
{
    const char *string = json_string_value(json_object_get(object, key));
    return string ? string : "";
}

static bool is(const char *a, const char *b)
{
    return strcmp(a, b) == 0;
}

/* ---- The scheduler --------------------------------------------------------------------------- */

static bool meets_all(json_t *requirements, json_t *labels)
{
    size_t i;
    json_t *requirement;
    json_array_foreach(requirements, i, requirement)
    {
        const char *match = string_at(requirement, "operator");
        json_t *label = json_object_get(labels, string_at(requirement, "key"));
        const bool is_listed =
            label && strstr(dump_of(member_at(requirement, "values")), dump_of(label));
        if (!(is(match, "In")       ? is_listed
              : is(match, "NotIn")  ? !is_listed
              : is(match, "Exists") ? !!label
                                    : !label))
            return false;
    }
    return true;
}

static bool selects(json_t *pod, json_t *node)
{
    json_t *labels = member_at(node, "metadata.labels"), *value, *term;
    const char *key;
    json_object_foreach(member_at(pod, "spec.nodeSelector"), key, value)
    {
        if (!json_equal(value, json_object_get(labels, key)))
            return false;
    }

    json_t *terms =
        member_at(pod, "spec.affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution."
                       "nodeSelectorTerms");
    json_t *fields =
        tree_of(requoted("{'metadata.name':%s}", dump_of(member_at(node, "metadata.name"))));
    size_t i;
    json_array_foreach(terms, i, term)
    {
        if (meets_all(member_at(term, "matchExpressions"), labels) &&
            meets_all(member_at(term, "matchFields"), fields))
            return true;
    }
    return !terms;
}

/* Each has one taint, or one toleration, at most. */
static bool is_open(json_t *pod, json_t *node)
{
    json_t *taint = json_array_get(member_at(node, "spec.taints"), 0);
    json_t *toleration = json_array_get(member_at(pod, "spec.tolerations"), 0);
    const char *key = string_at(toleration, "key"), *effect = string_at(toleration, "effect");
    const bool tolerates = toleration && (!key[0] || is(key, string_at(taint, "key"))) &&
                           (!effect[0] || is(effect, string_at(taint, "effect"))) &&
                           (is(string_at(toleration, "operator"), "Exists") ||
                            is(string_at(toleration, "value"), string_at(taint, "value")));
    return selects(pod, node) && !member_at(node, "spec.unschedulable") &&
           (!taint || tolerates || is(string_at(taint, "effect"), "PreferNoSchedule"));
}

/* ---- The node -------------------------------------------------------------------------------- */

/* For a pod, the worst of its images. */
enum chance {
    FAILS,
    IF_MISLABELLED, /* a single manifest that states another architecture */
    UNREAD,
    BY_FALLBACK, /* or on a later processor */
    SURELY,
};

static const struct {
    const char *name;
    enum chance on_amd64, on_arm64;
    const char *windows_builds; /* on which it runs */
} images[] = {
    { "any-linux", SURELY, SURELY, "" },
    { "multi", SURELY, SURELY, "20348 26100 27000" },
    { "amd64", SURELY, FAILS, "" },
    { "w2022", FAILS, FAILS, "20348 26100 27000" },
    { "one-amd64", SURELY, IF_MISLABELLED, "" },
    { "app-arm64", SURELY, IF_MISLABELLED, "" },
    { "one-arm64", IF_MISLABELLED, SURELY, "" },
    { "amd64-armv7", SURELY, BY_FALLBACK, "" },
    { "amd64-arm64v9", SURELY, BY_FALLBACK, "" },
    { "arm64-386", BY_FALLBACK, SURELY, "" },
    { "windows-armv7", FAILS, BY_FALLBACK, "14393 17763 20348 26100 27000" },
};

static enum chance chance_of_image(const char *name, json_t *labels)
{
    for (size_t i = 0; i < COUNT_OF(images); i++) {
        if (!is(images[i].name, name))
            continue;
        if (is(string_at(labels, OS), "windows"))
            return strstr(images[i].windows_builds, string_at(labels, BUILD) + strlen("10.0."))
                       ? SURELY
                       : FAILS;
        return is(string_at(labels, ARCH), "amd64") ? images[i].on_amd64 : images[i].on_arm64;
    }
    return UNREAD;
}

static enum chance chance_on(json_t *pod, json_t *node)
{
    json_t *labels = member_at(node, "metadata.labels"), *container;
    const char *os = json_string_value(member_at(pod, "spec.os.name"));
    enum chance worst = os && !is(os, string_at(labels, OS)) ? FAILS : SURELY;
    size_t i;
    json_array_foreach(member_at(pod, "spec.containers"), i, container)
    {
        const enum chance chance = chance_of_image(string_at(container, "image"), labels);
        worst = chance < worst ? chance : worst;
    }
    return worst;
}

/* ---- What must hold -------------------------------------------------------------------------- */

struct trial {
    const char *what;
    json_t *pod, *nodes;
    bool is_daemon_set;
    bool has_only_nodes; /* in its list, so that every single manifest is in doubt */
};

static bool has_sure_node(const struct trial *t, json_t *pod)
{
    size_t i;
    json_t *node;
    json_array_foreach(t->nodes, i, node)
    {
        if (is_open(pod, node) && chance_on(pod, node) == SURELY)
            return true;
    }
    return false;
}

/* Returns whether a doubt was settled. */
static bool assert_safe(const struct trial *t, json_t *written)
{
    const bool had_sure_node = has_sure_node(t, t->pod);
    ck_assert_msg(!had_sure_node || has_sure_node(t, written), "%s: no Node is left", t->what);

    bool has_settled = false;
    size_t i;
    json_t *node;
    json_array_foreach(t->nodes, i, node)
    {
        const enum chance chance = chance_on(t->pod, node);
        if (!selects(t->pod, node) || selects(written, node) || chance == FAILS ||
            (chance == IF_MISLABELLED && !t->has_only_nodes))
            continue;
        has_settled = true;
        ck_assert_msg(chance != SURELY && chance != UNREAD, "%s: Node %zu is lost", t->what, i);
        ck_assert_msg(had_sure_node, "%s: no Node settles the doubt about %zu", t->what, i);
        ck_assert_msg(!t->is_daemon_set || chance != BY_FALLBACK, "%s: a DaemonSet is kept off %zu",
                      t->what, i);
        ck_assert_msg(!strstr(dump_of(t->pod), "app-arm64"), "%s: a name's doubt is settled",
                      t->what);
    }
    return has_settled;
}

static bool try_webhook(const struct trial *t, const osfilter_options *options)
{
    const char *pod = dump_of(t->pod);
    const struct admitted result =
        admit_with(t->is_daemon_set ? requoted(NEW_DAEMON_SET(DAEMON_SET("", "%s")), pod)
                                    : requoted(NEW_POD("%s"), pod),
                   options, 0);
    json_t *written = !result.patched    ? t->pod
                      : t->is_daemon_set ? member_at(result.patched, "spec.template")
                                         : result.patched;
    size_t i;
    json_t *node;
    json_array_foreach(t->nodes, i, node)
    {
        ck_assert_msg(result.warning || !osfilter_platforms_name(options->platforms, 1, NULL) ||
                          !selects(written, node) || chance_on(written, node) == SURELY,
                      "%s: it may fail in silence on Node %zu", t->what, i);
    }
    return assert_safe(t, written);
}

/* `nodes`, or that and others, or the same platforms spelled out. */
static const char *random_list(osfilter_options options)
{
    const size_t kind = random_below(4);
    if (kind == 0)
        return names_of(on_platforms(options, "nodes").platforms, UINT64_MAX);
    return kind == 1 ? formatted("nodes,%s", random_platforms()) : "nodes";
}

START_TEST(what_is_written_leaves_an_open_node_and_settles_only_by_one)
{
    seed_random(_i);
    size_t settled = 0, standing = 0;
    for (int i = 0; i < 250; i++) {
        struct trial t = { .pod = random_pod_for_cluster() };
        t.nodes = random_cluster();
        t.is_daemon_set = random_below(4) == 0;
        osfilter_options options = with_images(0);
        options.nodes = detailed_nodes_of(dump_of(t.nodes));
        const char *list = random_list(options);
        options = on_platforms(options, list);
        /* An architecture that is not listed at all is believed. */
        t.has_only_nodes =
            is(list, "nodes") && strstr(names_of(options.platforms, UINT64_MAX), LINUXES);
        t.what = formatted("%s on %s of %.2400s", dump_of(t.pod), list, dump_of(t.nodes));
        settled += try_webhook(&t, &options);

        options.read_as = t.is_daemon_set ? OSFILTER_AS_DAEMON_SET_TEMPLATE : 0;
        const osfilter_assessment *a = assessment_of(dump_of(t.pod), options);
        assert_safe(&t, with_remedy(t.pod, a->fix));
        assert_safe(&t, with_remedy(t.pod, a->preventive_fix));
        standing += a->doubtful != 0;
    }
    ck_assert_uint_gt(settled, 5);
    ck_assert_uint_gt(standing, 20);
}
END_TEST

static json_t *template_after(const char *review, json_t *nodes)
{
    osfilter_options options = with_images(0);
    options.nodes = detailed_nodes_of(dump_of(nodes));
    options = on_platforms(options, "nodes");
    json_t *patched = admit_with(review, &options, 0).patched;
    return member_at(patched ? patched : member_at(tree_of(review), "request.object"),
                     "spec.template");
}

/* Only Windows has a build. */
static const char *platform_of(json_t *node)
{
    json_t *labels = member_at(node, "metadata.labels");
    return formatted("%s %s", string_at(labels, BUILD), string_at(labels, ARCH));
}

START_TEST(a_daemon_set_gains_no_node_that_it_fails_on_because_a_platform_has_left)
{
    seed_random(100);
    size_t kept_off = 0;
    for (int i = 0; i < 600; i++) {
        json_t *pod = random_pod_for_cluster(), *nodes = random_cluster(), *left = tree_of("[]"),
               *node;
        size_t at;
        json_array_foreach(nodes, at, node)
        {
            if (!is(platform_of(node), platform_of(json_array_get(nodes, 0))))
                json_array_append(left, node);
        }
        if (json_array_size(left) == 0 || !has_sure_node(&(struct trial){ .nodes = nodes }, pod))
            continue;

        json_t *before =
            template_after(requoted(NEW_DAEMON_SET(DAEMON_SET("", "%s")), dump_of(pod)), nodes);
        json_object_set_new(member_at(pod, "spec"), "hostname", json_string("new"));
        json_t *after =
            template_after(requoted(CHANGED_DAEMON_SET(DAEMON_SET("", "%s"), DAEMON_SET("", "%s")),
                                    dump_of(before), dump_of(pod)),
                           left);
        json_array_foreach(nodes, at, node)
        {
            if (!selects(pod, node) || selects(before, node))
                continue;
            kept_off++;
            ck_assert_msg(!selects(after, node), "%s became %s, which selects %s, among %.2000s",
                          dump_of(before), dump_of(after), platform_of(node), dump_of(left));
        }
    }
    ck_assert_uint_gt(kept_off, 100);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, what_is_written_leaves_an_open_node_and_settles_only_by_one, 0, 4);
    tcase_add_test(tests, a_daemon_set_gains_no_node_that_it_fails_on_because_a_platform_has_left);
}
