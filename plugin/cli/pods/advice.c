#include "cli/pods/advice.h"

#include "cli/pods/message.h"
#include "cli/util/terminal.h"
#include "common/systems.h"

osfilter_systems system_run_on(const struct pod_dump *dump, const struct dumped_pod *pod)
{
    return pod->status.runs && pod->node_name[0] ? system_of_node(dump, pod->node) : 0;
}

/* ---- Lines to add ---------------------------------------------------------------------------- */

struct owner_advice {
    const char *kind;
    const char *pod_path;
    const char *then;
};

static struct owner_advice advice_for_owner(const char *kind)
{
    static const struct owner_advice known[] = {
        { "", "", "then delete the pod and create it again, since its selector cannot change" },
        { "Job", "spec.template.",
          "then delete the Job and create it again, or edit what made it" },
        { "CronJob", "spec.jobTemplate.spec.template." },
        { "Deployment", "spec.template." },
        { "Rollout", "spec.template." },
        { "StatefulSet", "spec.template.",
          "then delete any pod that is stuck, since the rollout waits for it" },
        { "DaemonSet", "spec.template." },
        { "ReplicaSet", "spec.template.", "then delete its pods" },
        { "ReplicationController", "spec.template.", "then delete its pods" },
        { "Node", "the static pod's ", "in its file on the node" },
    };

    for (size_t i = 0; i < COUNT_OF(known); i++)
        if (strcmp(kind, known[i].kind) == 0)
            return known[i];
    return (struct owner_advice){ kind, "its pod template's " };
}

struct adviser {
    const struct pod_report *report;
    const struct pod_dump *dump;
    const struct diagnosis *diagnosis;
    osfilter_assessment assessment; /* of its replacement */
    osfilter_systems proven;        /* on which its images are seen, or inferred, to run */
    bool has_colour;
    struct buffer *out;
};

static bool needs_os_selector(const osfilter_assessment *a)
{
    return a->schedulable == BOTH_SYSTEMS && a->admitted && !a->left_alone &&
           (a->finding || a->pin);
}

/* What the pod states comes first. Pods that run are better evidence than images or a guess. */
static osfilter_systems system_to_select(const struct adviser *adviser)
{
    const osfilter_assessment *a = &adviser->assessment;
    return adviser->proven && (a->admitted == a->schedulable || !a->pin) ? adviser->proven : a->pin;
}

/* `excluded` is as an assessment has it. Returns whether there was anything to add. */
static bool put_additions(const struct adviser *adviser, struct selector selector,
                          struct text excluded)
{
    const struct dumped_pod *pod = adviser->diagnosis->pod;
    const struct owner_advice owner = advice_for_owner(pod->owner_kind);
    struct spec_shape shape = replacement_of(pod)->shape;
    /* The affinity of a DaemonSet's pod is its controller's. */
    if (!pod->template && strcmp(pod->owner_kind, "DaemonSet") == 0)
        shape.affinity_depth = 0;

    size_t len = adviser->out->len;
    put_selector_lines(
        adviser->out, (struct selector_lines){ text_of(owner.pod_path), shape, selector, excluded },
        adviser->has_colour);
    bool has_lines = adviser->out->len > len;
    if (has_lines && owner.then)
        buffer_printf(adviser->out, "  %s\n", owner.then);
    return has_lines;
}

/* ---- From how it fails ----------------------------------------------------------------------- */

/* For a pod that fails on a known node, where the rule sees nothing wrong. */
static enum misfit infer_misfit(const struct adviser *adviser)
{
    const struct pod_dump *dump = adviser->dump;
    const struct diagnosis *d = adviser->diagnosis;
    const struct dumped_pod *running = d->pod->runs_elsewhere;
    osfilter_systems system = system_of_node(dump, d->pod->node);
    if (d->error && d->error->misfit != MISFIT_UNKNOWN)
        return d->error->misfit;
    if (d->basis == BY_DOUBT)
        return MISFIT_ARCHITECTURE;
    if (running && system_of_node(dump, running->node) != system)
        return MISFIT_OS;
    if (running && strcmp(dump->lib->nodes_arch(dump->nodes, running->node, NULL),
                          dump->lib->nodes_arch(dump->nodes, d->pod->node, NULL)) != 0)
        return MISFIT_ARCHITECTURE;

    osfilter_systems meant = system_to_select(adviser);
    if (meant ? meant != system : has_node_of(dump, BOTH_SYSTEMS ^ system))
        return MISFIT_UNKNOWN;
    return system == OSFILTER_WINDOWS ? MISFIT_BUILD : MISFIT_ARCHITECTURE;
}

typedef const char *node_value(const osfilter_nodes *nodes, size_t index, size_t *len);

/* The other values on nodes of its OS that its replacement fits: NULL for none, "" for several. */
static const char *other_value(const struct adviser *adviser, node_value *value_of)
{
    const struct pod_dump *dump = adviser->dump;
    const struct dumped_pod *pod = adviser->diagnosis->pod;
    const osfilter_verdict *verdicts = judge_nodes(adviser->report, replacement_of(pod)->pod);
    const char *own = value_of(dump->nodes, pod->node, NULL), *other = NULL;
    for (size_t i = 0; own[0] && i < node_count(dump); i++) {
        const char *value = value_of(dump->nodes, i, NULL);
        if (verdicts[i] != OSFILTER_FITS || !value[0] || strcmp(value, own) == 0 ||
            system_of_node(dump, i) != system_of_node(dump, pod->node) ||
            (dump->options.platforms && !listed_platform_of(dump, i)))
            continue;
        if (other && strcmp(other, value) != 0)
            return "";
        other = value;
    }
    return other;
}

/* Its node's OS is right, and its architecture or its Windows build is not. */
static void advise_another_node(const struct adviser *adviser, bool is_architecture)
{
    const struct pod_dump *dump = adviser->dump;
    size_t node = adviser->diagnosis->pod->node;
    node_value *value_of = is_architecture ? dump->lib->nodes_arch : dump->lib->nodes_build;
    const char *other = other_value(adviser, value_of);
    struct buffer text = { 0 }, selected = { 0 }, excluded = { 0 };

    put_node_platform(dump, node, &text);
    buffer_puts(adviser->out, "  build its image for ");
    put_printable(adviser->out, buffer_text(&text));
    buffer_puts(adviser->out, other ? ", or keep it off those nodes:\n" : "\n");

    /* An autoscaler's template lacks the build label, so a build is never selected. */
    if (other && other[0] && is_architecture) {
        put_printable(&selected, text_of(other));
    } else if (other) {
        buffer_puts(&excluded, is_architecture ? ARCH_LABEL "=" : BUILD_LABEL "=");
        put_printable(&excluded, text_of(value_of(dump->nodes, node, NULL)));
    }
    const char *os =
        needs_os_selector(&adviser->assessment) ? system_name(system_of_node(dump, node)) : NULL;
    if (other)
        put_additions(adviser, selector_of(os, selected.len > 0 ? buffer_string(&selected) : NULL),
                      buffer_text(&excluded));
    buffer_free(&text);
    buffer_free(&selected);
    buffer_free(&excluded);
}

/* Returns false to leave the advice to the assessment. */
static bool advise_from_failure(struct adviser *adviser)
{
    const struct diagnosis *d = adviser->diagnosis;
    if (d->error && d->error->misfit == MISFIT_PROCESSOR) {
        buffer_puts(adviser->out, "  use an image that is built for older processors, or a node "
                                  "with a newer one; on a virtual machine, check its CPU type\n");
        return true;
    }
    if (d->pod->fails_everywhere && !adviser->assessment.pin && !adviser->assessment.excluded[0]) {
        buffer_puts(adviser->out,
                    "  it fails on every platform where it was tried, so check the image "
                    "itself: what it is built for, and a script's #! line\n");
        return true;
    }
    osfilter_systems system = system_of_node(adviser->dump, d->pod->node);
    if (!system)
        return false;
    enum misfit misfit = infer_misfit(adviser);
    if (misfit == MISFIT_OS && !adviser->proven)
        adviser->proven = BOTH_SYSTEMS ^ system;
    if (misfit != MISFIT_ARCHITECTURE && misfit != MISFIT_BUILD)
        return false;
    advise_another_node(adviser, misfit == MISFIT_ARCHITECTURE);
    return true;
}

/* ---- From the assessment --------------------------------------------------------------------- */

/* For a pod that no added line would mend. */
static const char *other_remedy(const struct adviser *adviser)
{
    const struct diagnosis *d = adviser->diagnosis;
    const osfilter_assessment *a = &adviser->assessment;
    if (!(a->admitted & a->schedulable))
        return a->unknown_os ? "write linux or windows, in lower case"
                             : "make its fields agree on one OS";
    if (d->basis == BY_LIST && d->pod->node_name[0] && d->pod->excluded &&
        !a->platforms_schedulable)
        return "see that its images are built for a listed platform, and create the pod again, so "
               "that the webhook judges it anew";
    if (d->basis == BY_LIST && is_held_by_webhook(adviser->dump, d->pod))
        return "add a platform that it fits to the cluster; or, " OPT_OUT_ADVICE;
    if (adviser->dump->options.platforms && !a->platforms_fitting && !a->left_alone)
        return a->platforms_admitted
                   ? "build its images for a listed platform, or keep their platform in the cluster"
                   : "change what it asks for to a listed platform, or keep its platform in the "
                     "cluster";
    if (d->basis == BY_NO_FIT && is_held_by_webhook(adviser->dump, d->pod))
        return "add a node of a platform that it fits; or, " OPT_OUT_ADVICE;
    if (d->basis == BY_NO_FIT)
        return "add a node of a platform that it fits, or change what it asks for";
    if (d->verdict && !is_image_verdict(d->verdict) && !a->image_finding)
        return d->state == POD_MISPLACED ? "check the node's labels and any spec.nodeName in the "
                                           "manifest, and then delete the pod"
                                         : "give the DaemonSet's own template the OS selector";
    if (a->needs_choice)
        return "select both the OS and the architecture of one platform that it runs on";
    if (adviser->dump->images)
        return "use images that are built for the nodes that it can be scheduled on";
    return "build its image for that node's platform, or select nodes that it is built for "
           "(--images shows which)";
}

/* Where one selector cannot keep all the listed platforms that fit. Its present one comes first. */
static bool advise_a_choice(const struct adviser *adviser)
{
    const struct pod_dump *dump = adviser->dump;
    const struct dumped_pod *pod = adviser->diagnosis->pod;
    const osfilter_assessment *a = &adviser->assessment;
    const osfilter_platform_set fitting = fitting_platforms(dump, pod, a);
    const osfilter_platform_set present = fitting & listed_platform_of(dump, pod->node);
    if (!fitting || (a->platforms_fitting && !a->needs_choice))
        return false;
    const char *chosen =
        suggested_platform(dump->lib, dump->options.platforms, present ? present : fitting);
    if (fitting & (fitting - 1)) {
        buffer_puts(adviser->out, "  choose one of ");
        put_platforms(adviser->out, dump->lib, dump->options.platforms, fitting);
        buffer_printf(adviser->out, "; for %s:\n", chosen);
    }
    put_additions(adviser, selector_for_platform(chosen), (struct text){ 0 });
    return true;
}

static void advise_from_assessment(const struct adviser *adviser)
{
    const struct diagnosis *d = adviser->diagnosis;
    const osfilter_assessment *a = &adviser->assessment;
    osfilter_systems system = system_to_select(adviser);
    if (needs_os_selector(a) && adviser->proven == BOTH_SYSTEMS && a->admitted == BOTH_SYSTEMS) {
        buffer_puts(adviser->out, "  its pods run on both systems; if that is meant, say so with "
                                  "the required node affinity " OS_LABEL " Exists\n");
        return;
    }
    const char *os = !needs_os_selector(a)   ? NULL
                     : is_one_system(system) ? system_name(system)
                                             : OS_TO_CHOOSE;
    bool has_lines =
        d->basis != BY_LIST &&
        put_additions(adviser, selector_of(os, a->pin_architecture), text_of(a->excluded));
    if (os && d->state == POD_MISPLACED && is_one_system(system) && node_count(adviser->dump) > 0 &&
        !has_node_of(adviser->dump, system))
        buffer_printf(adviser->out, "  no node runs %s, so it will be Pending until one does\n",
                      os);

    /* An OS selector mends neither a wrong architecture or build, nor a lack of nodes. */
    bool may_not_be_os =
        is_inferred(d) && (!system || system == system_of_node(adviser->dump, d->pod->node));
    if (!has_lines || may_not_be_os || d->basis == BY_NO_FIT || a->needs_choice)
        buffer_printf(adviser->out, "  %s%s\n",
                      has_lines && may_not_be_os ? "if the OS is right, " : "",
                      other_remedy(adviser));
}

void put_advice(const struct pod_report *report, const struct diagnosis *d, osfilter_systems proven,
                bool has_colour, struct buffer *out)
{
    const struct pod_dump *dump = report->dump;
    struct adviser adviser = {
        report, dump, d, assess_parsed(dump, replacement_of(d->pod)), proven, has_colour, out,
    };

    /* A RuntimeClass gives a DaemonSet's pods a selector that its template lacks. */
    const osfilter_systems own = assess_parsed(dump, &d->pod->parsed).schedulable;
    if (!proven && own != BOTH_SYSTEMS)
        adviser.proven = own;

    if (d->basis == BY_CORDON)
        buffer_puts(out, "  uncordon one of them, or add a node of that platform\n");
    else if (d->basis == BY_DOUBT && d->state == POD_UNPINNED)
        buffer_puts(out, "  select the platform that the image really runs on\n");
    else if (!(is_inferred(d) && advise_from_failure(&adviser)) && !advise_a_choice(&adviser))
        advise_from_assessment(&adviser);
}
