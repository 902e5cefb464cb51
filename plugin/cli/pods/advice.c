#include "cli/pods/advice.h"

#include "cli/pods/cause.h"
#include "cli/util/terminal.h"
#include "common/systems.h"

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
    const osfilter_assessment *assessment; /* of its replacement */
    bool has_colour;
    struct buffer *out;
};

static bool has_lines_to_add(const osfilter_assessment *a)
{
    return a->remedy->selector_count + a->remedy->requirement_count > 0;
}

static void put_lines_to_add(const struct adviser *adviser)
{
    const struct dumped_pod *pod = adviser->diagnosis->pod;
    const osfilter_assessment *a = adviser->assessment;
    const struct owner_advice owner = advice_for_owner(pod->owner_kind);
    struct spec_shape shape = replacement_of(pod)->shape;
    if (!has_lines_to_add(a))
        return;
    /* The affinity of a DaemonSet's pod is its controller's. */
    if (!pod->template && is_daemon_pod(pod))
        shape.affinity_depth = 0;

    if (a->remedy->choices & ~a->remedy->platforms) {
        buffer_puts(adviser->out, "  choose one of ");
        put_platforms(adviser->out, adviser->dump->lib, a->platforms, a->remedy->choices);
        buffer_puts(adviser->out, "; for ");
        put_platforms(adviser->out, adviser->dump->lib, a->platforms, a->remedy->platforms);
        buffer_puts(adviser->out, ":\n");
    }
    put_selector_lines(adviser->out,
                       (struct selector_lines){ text_of(owner.pod_path), shape, a->remedy },
                       adviser->has_colour);
    if (pod->names_its_node || (!pod->owner_kind[0] && adviser->diagnosis->state == POD_MISPLACED))
        buffer_puts(adviser->out, "  and remove spec.nodeName, if its manifest has one\n");
    if (owner.then)
        buffer_printf(adviser->out, "  %s\n", owner.then);
}

/* ---- What a failure shows -------------------------------------------------------------------- */

/* The systems that its replacement is left with, once what is known without its failure is added. */
static osfilter_systems systems_meant(const struct pod_report *report, const struct dumped_pod *pod)
{
    const osfilter_assessment *a = assess_replacement(report->assessor, pod);
    return systems_of(report->dump->lib, a->platforms, a->remedy->platforms);
}

/* For a pod that fails where the rule sees nothing wrong; of any other, nothing is suspected. */
static enum suspect infer_suspect(const struct pod_report *report, const struct diagnosis *d)
{
    const struct dumped_pod *running = d->pod->runs_elsewhere;
    const osfilter_systems system = system_of_node(report->dump, d->pod->node);
    if (!is_inferred(d) || !system || blames_one_node(d))
        return SUSPECT_UNKNOWN;
    if (d->error && d->error->suspect != SUSPECT_UNKNOWN)
        return d->error->suspect;
    if (d->basis == BY_DOUBT)
        return SUSPECT_ARCHITECTURE;
    if (running && system_of_node(report->dump, running->node) != system)
        return SUSPECT_OS;
    if (!running && systems_meant(report, d->pod) != system)
        return SUSPECT_UNKNOWN;
    return system == OSFILTER_WINDOWS ? SUSPECT_BUILD : SUSPECT_ARCHITECTURE;
}

static osfilter_platform_set infer_failing(const struct pod_report *report,
                                           const struct diagnosis *d)
{
    const struct pod_dump *dump = report->dump;
    const struct dumped_pod *pod = d->pod;
    const osfilter_platform_set of_its_os =
        dump->lib->platforms_of(dump->options.platforms, system_of_node(dump, pod->node));
    /* Admission may give a DaemonSet's pods a selector that its template lacks. */
    if (pod->template && d->state == POD_UNPLACEABLE)
        return ~assess_dumped(report->assessor, pod->parsed, (struct evidence){ 0 })->schedulable;

    switch (infer_suspect(report, d)) {
    case SUSPECT_OS:
        return of_its_os;
    case SUSPECT_ARCHITECTURE:
    case SUSPECT_BUILD: /* its node's OS is then the right one */
        return listed_platform_of(dump, pod->node) | pod->siblings_fail_on | ~of_its_os;
    default:
        return 0;
    }
}

const osfilter_assessment *assess_with_failure(const struct pod_report *report,
                                               const struct diagnosis *d)
{
    struct evidence seen = { d->pod->siblings_run_on, infer_failing(report, d) };
    /* That it fails where a sibling runs says nothing for that platform. */
    if (seen.failing)
        seen.running &= ~listed_platform_of(report->dump, d->pod->node);
    const osfilter_assessment *a = assess_dumped(report->assessor, replacement_of(d->pod), seen);
    /* The pods of another template may have other images, so they outweigh nothing. */
    seen.running |= d->pod->owner_runs_on & a->fitting;
    return assess_dumped(report->assessor, replacement_of(d->pod), seen);
}

/* ---- Advice ---------------------------------------------------------------------------------- */

static void put_its_platform(const struct adviser *adviser, const char *before, const char *after)
{
    struct buffer platform = { 0 };
    put_node_platform(adviser->dump, adviser->diagnosis->pod->node, &platform);
    buffer_puts(adviser->out, before);
    put_printable(adviser->out, buffer_text(&platform));
    buffer_puts(adviser->out, after);
    buffer_free(&platform);
}

/* It is meant to run on its node's platform, and its image does not. */
static void advise_another_build(const struct adviser *adviser)
{
    const bool has_lines = has_lines_to_add(adviser->assessment);
    put_its_platform(adviser,
                     adviser->diagnosis->basis == BY_FALSE_CLAIM
                         ? "  rebuild its image so that all of its code is for "
                         : "  build its image for ",
                     has_lines ? ", or keep it off those nodes:\n" : "\n");
    put_lines_to_add(adviser);
}

/* No scheduler sees such a pod, so no selector moves it. */
static void advise_another_node_name(const struct adviser *adviser)
{
    const struct diagnosis *d = adviser->diagnosis;
    buffer_puts(adviser->out, "  its spec.nodeName puts it on that node: name one that it fits");
    if (d->pod->node != NO_NODE && (is_inferred(d) || is_image_verdict(d->verdict)))
        put_its_platform(adviser, ", or use an image that is built for ", "");
    buffer_putc(adviser->out, '\n');
}

/* For each finding that added lines do not mend. Returns whether there was one. */
static bool put_advice_of_rules(const struct adviser *adviser)
{
    const osfilter_assessment *a = adviser->assessment;
    const size_t len = adviser->out->len;
    for (size_t i = 0; i < a->finding_count; i++) {
        const osfilter_finding *finding = a->findings[i];
        const char *sentence = finding->rule->advice;
        if ((!finding->remedy || finding->rule->is_unplaceable) &&
            finding_holds(adviser->diagnosis->pod, a, finding))
            buffer_printf(adviser->out, "  %c%.*s\n", ascii_lower(sentence[0]),
                          (int)strlen(sentence) - 2, sentence + 1);
    }
    return adviser->out->len > len;
}

/* For trouble with a real node, which the assessment of a replacement does not see. */
static const char *advice_on_node(const struct adviser *adviser)
{
    const struct diagnosis *d = adviser->diagnosis;
    if (d->basis == BY_NO_FIT)
        return "add a node of a platform that it fits, or change what it asks for";
    if (d->verdict && !is_image_verdict(d->verdict))
        return d->state == POD_MISPLACED ? "check the node's labels and any spec.nodeName in the "
                                           "manifest, and then delete the pod"
                                         : "give the DaemonSet's own template the OS selector";
    return "build its image for that node's platform, or select nodes that it is built for";
}

static void advise_from_assessment(const struct adviser *adviser)
{
    const struct pod_dump *dump = adviser->dump;
    const struct diagnosis *d = adviser->diagnosis;
    const osfilter_assessment *a = adviser->assessment;
    const bool has_lines = has_lines_to_add(a);
    put_lines_to_add(adviser);
    if (has_lines && d->state == POD_MISPLACED && dump->present &&
        !(a->remedy->platforms & dump->present))
        buffer_puts(adviser->out, "  no node fits that, so it will be Pending until one does\n");

    /* Where the webhook's exclusions leave it no platform, it asks for nothing wrong itself. */
    const bool is_stranded = a->excluded && !a->schedulable;
    if (is_stranded)
        buffer_puts(adviser->out,
                    "  see that its images are built for a listed platform, and create "
                    "the pod again, so that the webhook judges it anew\n");
    const bool is_advised = is_stranded || put_advice_of_rules(adviser) || has_lines;
    const osfilter_systems system = system_of_node(dump, d->pod->node);
    const bool may_not_be_os =
        is_inferred(d) && has_lines &&
        (!system || system & systems_of(dump->lib, a->platforms, a->remedy->platforms));
    if (d->basis == BY_NO_FIT || may_not_be_os || (!is_advised && d->basis != BY_FINDING))
        buffer_printf(adviser->out, "  %s%s\n", may_not_be_os ? "if the OS is right, " : "",
                      advice_on_node(adviser));

    if (d->state == POD_UNPLACEABLE && is_held_by_webhook(adviser->report, d->pod))
        buffer_puts(adviser->out, "  " OPT_OUT_ADVICE "\n");
}

#define PULL_AGAIN_ADVICE                                                                         \
    "make that node pull the image again: cordon it, delete the pod, remove the image there, as " \
    "with crictl rmi, and uncordon it"

void put_advice(const struct pod_report *report, const struct diagnosis *d, bool has_colour,
                struct buffer *out)
{
    const enum suspect suspect = infer_suspect(report, d);
    const bool needs_another_build =
        suspect == SUSPECT_ARCHITECTURE || suspect == SUSPECT_BUILD ||
        (d->pod->change.kind == IMAGE_MOVED && rests_on_image_change(report, d));
    const struct adviser adviser = { report,     report->dump, d, assess_with_failure(report, d),
                                     has_colour, out };
    if (d->basis == BY_CORDON)
        buffer_puts(out, "  uncordon one of them, or add a node of that platform\n");
    else if (blames_one_node(d))
        buffer_printf(out, "  %s\n", d->basis == BY_ERROR ? d->error->advice : PULL_AGAIN_ADVICE);
    else if (is_inferred(d) && d->pod->fails_everywhere)
        buffer_puts(out, "  it fails on every platform where it was tried, so check the image "
                         "itself: what it is built for, and a script's #! line\n");
    else if (d->state == POD_MISPLACED && d->pod->names_its_node)
        advise_another_node_name(&adviser);
    else if (needs_another_build)
        advise_another_build(&adviser);
    else
        advise_from_assessment(&adviser);
}
