#include "cli/live/live.h"

#include "cli/live/lists.h"
#include "cli/util/terminal.h"
#include "cli/util/tree.h"

/* Each has a whole pod template, which `check` finds by its shape. */
static const char *const custom_workloads[] = {
    "advancedcronjobs.apps.kruise.io",
    "broadcastjobs.apps.kruise.io",
    "clonesets.apps.kruise.io",
    "daemonsets.apps.kruise.io",
    "statefulsets.apps.kruise.io",
    "deploymentconfigs.apps.openshift.io",
    "rollouts.argoproj.io",
    "jobs.batch.volcano.sh",
    "jobsets.jobset.x-k8s.io",
    "scaledjobs.keda.sh",
    "mpijobs.kubeflow.org",
    "notebooks.kubeflow.org",
    "pytorchjobs.kubeflow.org",
    "tfjobs.kubeflow.org",
    "leaderworkersets.leaderworkerset.x-k8s.io",
    "rayclusters.ray.io",
    "rayjobs.ray.io",
    "rayservices.ray.io",
    "services.serving.knative.dev",
};

enum need {
    REQUIRED,
    IF_ALLOWED, /* a user who may not list it still gets an answer */
};

static bool is_mentioned(const struct live *live, enum built_in_kind kind)
{
    return live->mentioned >> kind & 1;
}

static bool pass_on(void *context, struct buffer *page)
{
    static const struct {
        enum built_in_kind kind;
        const char *sign;
    } signs[] = {
        { KIND_JOB, "\"Job\"" },
        { KIND_DAEMON_SET, "\"DaemonSet\"" },
        { KIND_RUNTIME_CLASS, "\"runtimeClassName\"" },
    };

    struct live *live = context;
    for (size_t i = 0; live->input <= LIVE_PODS && i < COUNT_OF(signs); i++)
        if (!is_mentioned(live, signs[i].kind) &&
            memmem(buffer_text(page).data, page->len, signs[i].sign, strlen(signs[i].sign)))
            live->mentioned |= 1U << signs[i].kind;
    return feed_put(&live->feed, page);
}

static bool pass_object_on(struct live *live, json_t *object)
{
    struct buffer page = { 0 };
    tree_write(&page, json_incref(object));
    const bool is_passed = pass_on(live, &page);
    buffer_free(&page);
    return is_passed;
}

/* As in "pods" and "rollouts.argoproj.io". */
static void put_list_name(struct buffer *out, const struct api_kind *kind)
{
    const char *group = strchr(kind->root + 1, '/') + 1;
    const size_t len = strcspn(group, "/");
    buffer_puts(out, kind->plural);
    if (!kind->is_global && memchr(group, '.', len))
        buffer_printf(out, ".%.*s", (int)len, group);
}

static bool fetch_listing(struct live *live, struct listing *listing, enum need need)
{
    struct buffer name = { 0 };
    put_list_name(&name, listing->kind);
    listing->namespace = live->session.namespace;
    listing->take = pass_on;
    listing->context = live;
    bool is_fine = true;
    if (list_pages(&live->session, listing, &live->reply))
        buffer_printf(&live->listed, "%s%s", live->listed.len > 0 ? ", " : "",
                      buffer_string(&name));
    else if (need == IF_ALLOWED && live->reply.status == 403)
        inform("you may not list %s, so this goes on without them", buffer_string(&name));
    else
        is_fine = session_complain(&live->session, buffer_string(&name), &live->reply);
    buffer_free(&name);
    return is_fine;
}

static bool fetch_selected(struct live *live, const struct api_kind *kind, enum need need)
{
    return fetch_listing(live, &(struct listing){ kind, .labels = live->flags.selector }, need);
}

static bool fetch_all(struct live *live, enum built_in_kind kind)
{
    return fetch_listing(live, &(struct listing){ &built_in_kinds[kind] }, IF_ALLOWED);
}

/* Even one pod needs them all: they are the list of platforms, and the nodes that it could fit. */
static bool fetch_nodes(struct live *live)
{
    struct listing nodes = { &built_in_kinds[KIND_NODE] };
    if (!fetch_listing(live, &nodes, live->needs_nodes ? REQUIRED : IF_ALLOWED))
        return false;
    if (nodes.count == 0 && live->lacks_platforms)
        inform("with no Nodes to go by, the platforms are assumed; --platforms sets them");
    return true;
}

static bool fetch_owners(struct live *live)
{
    return (!is_mentioned(live, KIND_JOB) || fetch_all(live, KIND_JOB)) &&
           (!is_mentioned(live, KIND_DAEMON_SET) || fetch_all(live, KIND_DAEMON_SET));
}

/* Only a DaemonSet's template lacks the selector of its RuntimeClass. */
static bool fetch_runtime_classes(struct live *live)
{
    return !is_mentioned(live, KIND_DAEMON_SET) || !is_mentioned(live, KIND_RUNTIME_CLASS) ||
           fetch_all(live, KIND_RUNTIME_CLASS);
}

static bool fetch_pods(void *context)
{
    struct live *live = context;
    return fetch_selected(live, &built_in_kinds[KIND_POD], REQUIRED) && fetch_nodes(live) &&
           fetch_owners(live) && fetch_runtime_classes(live);
}

static bool fetch_owners_pods(struct live *live)
{
    struct subject *subject = &live->subject;
    struct buffer others = { 0 };
    buffer_printf(&others, "metadata.name!=%s", subject->name);
    struct listing pods = {
        &built_in_kinds[KIND_POD],
        .labels = subject->selector.len > 0 ? buffer_string(&subject->selector) : NULL,
        .fields = subject->is_pod ? buffer_string(&others) : NULL,
    };
    const bool is_fine = fetch_listing(live, &pods, subject->is_pod ? IF_ALLOWED : REQUIRED);
    buffer_free(&others);
    return is_fine;
}

static bool fetch_subject(void *context)
{
    struct live *live = context;
    struct subject *subject = &live->subject;
    if (!subject_find_owner(subject, &live->session) ||
        (subject->is_pod && !pass_object_on(live, subject->object)))
        return false;
    if (subject->stands_alone)
        return fetch_nodes(live);
    return fetch_owners_pods(live) && fetch_nodes(live) &&
           (subject->owner ? pass_object_on(live, subject->owner) : fetch_owners(live)) &&
           fetch_runtime_classes(live);
}

static bool fetch_custom_workloads(struct live *live)
{
    struct discovery found = { 0 };
    bool is_fine =
        discover_kinds(&found, &live->session, custom_workloads, COUNT_OF(custom_workloads));
    if (found.is_partial)
        is_fine = !live->session.is_cancelled &&
                  complain("cannot get the custom workloads, as one of their APIs does not answer");
    for (size_t i = 0; is_fine && i < BUFFER_COUNT(&found.kinds, struct api_kind); i++)
        is_fine = fetch_selected(live, &BUFFER_ITEMS(&found.kinds, struct api_kind)[i], IF_ALLOWED);
    discovery_free(&found);
    return is_fine;
}

static bool fetch_workloads(void *context)
{
    struct live *live = context;
    for (size_t kind = 0; kind <= KIND_POD; kind++)
        if (!fetch_selected(live, &built_in_kinds[kind], REQUIRED))
            return false;
    if (!fetch_custom_workloads(live))
        return false;
    inform("read %s; any other kind is judged only by the pods that it has made",
           buffer_string(&live->listed));
    return fetch_all(live, KIND_RUNTIME_CLASS) && fetch_all(live, KIND_NAMESPACE) &&
           fetch_nodes(live);
}

static bool fetch_selected_nodes(void *live)
{
    return fetch_selected(live, &built_in_kinds[KIND_NODE], REQUIRED);
}

bool live_start(struct live *live, const struct cluster_platforms *platforms, struct operands words,
                struct walk *walk)
{
    static bool (*const fetchers[])(void *) = {
        [LIVE_SUBJECT] = fetch_subject,
        [LIVE_PODS] = fetch_pods,
        [LIVE_WORKLOADS] = fetch_workloads,
        [LIVE_NODES] = fetch_selected_nodes,
    };

    if (!session_open(&live->session, &live->flags, live->input != LIVE_NODES))
        return false;
    if (live->input == LIVE_SUBJECT) {
        if (!subject_find(&live->subject, &live->session, words))
            return false;
        live->session.namespace = live->subject.namespace;
    }
    live->needs_nodes = platforms->needs_nodes;
    live->lacks_platforms = platforms->is_assumed;
    walk->pages = &live->feed.pages;
    return feed_start(&live->feed, fetchers[live->input], live);
}

void live_release(struct live *live)
{
    live->session.is_cancelled = true;
    feed_stop(&live->feed);
    session_close(&live->session);
    subject_free(&live->subject);
    reply_release(&live->reply);
    buffer_free(&live->listed);
    kubectl_flags_free(&live->flags);
}
