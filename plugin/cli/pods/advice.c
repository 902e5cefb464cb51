#include "cli/pods/advice.h"

#include "cli/edit/selector_lines.h"
#include "common/labels.h"
#include "common/systems.h"

int compare_owners(const struct dumped_pod *a, const struct dumped_pod *b)
{
    int order = strcmp(a->namespace, b->namespace);
    if (order == 0)
        order = strcmp(a->owner_kind[0] ? a->owner_name : a->name,
                       b->owner_kind[0] ? b->owner_name : b->name);
    return order != 0 ? order : strcmp(a->owner_kind, b->owner_kind);
}

osfilter_systems system_run_on(const struct pod_dump *dump, const struct dumped_pod *pod)
{
    size_t node = pod->status.runs ? find_node(dump, pod->node_name) : NO_NODE;
    return node == NO_NODE ? 0
                           : system_named(text_of(dump->lib->nodes_os(dump->nodes, node, NULL)));
}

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

/* What the pod states comes first. Pods that run are better evidence than images or a guess. */
static const char *system_to_select(const osfilter_assessment *a, osfilter_systems proven)
{
    osfilter_systems system =
        proven && (a->admitted == a->schedulable || !a->pin) ? proven : a->pin;
    return is_one_system(system) ? system_name(system) : OS_TO_CHOOSE;
}

/* `excluded` is "KEY=V,V;KEY=V". */
static void put_exclusions(const char *excluded, const char *pod_path, struct buffer *out)
{
    buffer_printf(out, "  add to each term of the required node affinity in %sspec:\n", pod_path);
    while (*excluded) {
        int key_len = (int)strcspn(excluded, "="), len = (int)strcspn(excluded, ";");
        buffer_printf(out, "    - {key: %.*s, operator: NotIn, values: [%.*s]}\n", key_len,
                      excluded, len - key_len - 1, excluded + key_len + 1);
        excluded += len + (excluded[len] == ';');
    }
}

/* For a pod that no added line would mend. */
static const char *other_remedy(const struct pod_report *report, const struct diagnosis *d,
                                const osfilter_assessment *a)
{
    if (!(a->admitted & a->schedulable))
        return a->unknown_os ? "write linux or windows, in lower case"
                             : "make its fields agree on one OS";
    if (d->state == POD_UNPLACEABLE && d->node == NO_NODE)
        return "add a node of a platform that it fits, or change what it asks for";
    if (d->verdict && !is_image_verdict(d->verdict) && !a->image_finding)
        return d->state == POD_MISPLACED ? "check the node's labels and any spec.nodeName in the "
                                           "manifest, and then delete the pod"
                                         : "give the DaemonSet's own template the OS selector";
    if (report->dump->images)
        return "use images that are built for the nodes that it selects";
    return "build its image for that node's platform, or select nodes that it is built for "
           "(--images shows which)";
}

void put_advice(const struct pod_report *report, const struct diagnosis *d, osfilter_systems proven,
                bool has_colour, struct buffer *out)
{
    const struct parsed_pod *parsed = replacement_of(d->pod);
    const osfilter_assessment a = assess_parsed(report->dump, parsed);
    const struct owner_advice owner = advice_for_owner(d->pod->owner_kind);
    bool needs_selector =
        a.schedulable == BOTH_SYSTEMS && a.admitted && !a.left_alone && (a.finding || a.pin);

    /* A RuntimeClass gives a DaemonSet's pods a selector that its template lacks. */
    const osfilter_systems own = assess_parsed(report->dump, &d->pod->parsed).schedulable;
    if (!proven && own != BOTH_SYSTEMS)
        proven = own;

    if (needs_selector && proven == BOTH_SYSTEMS && a.admitted == BOTH_SYSTEMS) {
        buffer_puts(out,
                    "  its pods run on both systems; if that is meant, say so with the required "
                    "node affinity " OS_LABEL " Exists\n");
        return;
    }
    if (needs_selector)
        put_selector_lines(
            out,
            (struct selector_lines){ text_of(owner.pod_path),
                                     { parsed->has_selector },
                                     selector_of(system_to_select(&a, proven), NULL) },
            has_colour);
    if (a.excluded[0])
        put_exclusions(a.excluded, owner.pod_path, out);
    bool has_lines = needs_selector || a.excluded[0];
    if (has_lines && owner.then)
        buffer_printf(out, "  %s\n", owner.then);

    /* An OS selector mends neither a wrong architecture or build, nor a lack of nodes. */
    bool is_os_right = d->node != NO_NODE &&
                       strcmp(report->dump->lib->nodes_os(report->dump->nodes, d->node, NULL),
                              system_to_select(&a, proven)) == 0;
    bool may_not_be_os =
        d->state == POD_MISPLACED && !d->verdict && (is_os_right || !(a.pin || proven));
    if (!has_lines || may_not_be_os || (d->state == POD_UNPLACEABLE && d->node == NO_NODE))
        buffer_printf(out, "  %s%s\n", has_lines && may_not_be_os ? "if the OS is right, " : "",
                      other_remedy(report, d, &a));
}
