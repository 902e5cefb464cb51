#include "cli/plan/limits.h"

#include "cli/inventory/describe.h"
#include "cli/inventory/not_rendered.h"
#include "cli/util/terminal.h"

struct telling {
    void (*tell)(const char *, void *);
    void *context;
    struct buffer line;
};

static void finish_sentence(struct telling *t)
{
    t->tell(buffer_string(&t->line), t->context);
    t->line.len = 0;
}

static void tell_unrendered(const struct unrendered_finding *found, void *context)
{
    struct telling *t = context;
    buffer_printf(&t->line, "Not counted: %.*s: %.*s.", TEXT_ARGS(found->subject),
                  TEXT_ARGS(found->message));
    finish_sentence(t);
}

static void tell_unseen_classes(const struct plan *plan, struct telling *t)
{
    size_t count = 0;
    for (size_t i = 0; i < plan->whole.workloads; i++)
        count += workload_by_urgency(plan, i)->has_unseen_class;
    if (count == 0)
        return;
    buffer_puts(&t->line, "Not seen: the RuntimeClass of ");
    put_count(&t->line, count, "workload, which may pin it.", "workloads, which may pin them.");
    finish_sentence(t);
}

void tell_limits(const struct plan *plan, void (*tell)(const char *, void *), void *context)
{
    const struct inventory *inventory = plan->inventory;
    struct telling t = { tell, context };
    if (plan->only_namespace) {
        buffer_printf(&t.line,
                      "This is only the namespace %s. -A reads all, with their DaemonSets.",
                      plan->only_namespace);
        finish_sentence(&t);
    }
    if (inventory->walk.unreadable > 0)
        tell("This is incomplete, as part of the input cannot be read.", context);
    if (inventory->walk.excluded > 0) {
        buffer_puts(&t.line, "Not counted: ");
        put_count(&t.line, inventory->walk.excluded, "excluded path.", "excluded paths.");
        finish_sentence(&t);
    }
    visit_unrendered(inventory, tell_unrendered, &t);
    tell_unseen_classes(plan, &t);
    if ((json_object_size(inventory->pod_makers) > 0 || inventory->weighing->has_workload_ref) &&
        !inventory->weighing->has_live_pods)
        tell("Not counted: the pods that operators would make. A plan of the cluster has those.",
             context);
    if (!inventory->images)
        tell("With --images=false, what the images are built for is unknown.", context);
    if (plan->whole.requests.cpu_millis == 0 && plan->whole.workloads > 0)
        tell("No pod requests any CPU, so shares are of the workloads.", context);
    if (plan->totals[LEFT_OUT].workloads > 0) {
        buffer_puts(&t.line, "Left out: ");
        put_count(&t.line, plan->totals[LEFT_OUT].workloads,
                  "workload that is for another OS, or is a static pod.",
                  "workloads that are for another OS, or are static pods.");
        finish_sentence(&t);
    }
    tell_what_was_built(inventory, tell, context);
    buffer_free(&t.line);
}
