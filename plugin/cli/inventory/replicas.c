#include "cli/inventory/replicas.h"

#include "cli/input/trimmed_pod.h"
#include "cli/inventory/namespaces.h"
#include "cli/inventory/placement.h"
#include "cli/inventory/weights.h"

/* Drops the first `last_len` bytes, and returns whether there were any and the rest repeats them. */
static bool drop_and_compare(struct buffer *both, size_t last_len)
{
    const struct text all = buffer_text(both);
    const bool is_repeated =
        last_len > 0 && text_equal((struct text){ all.data, last_len },
                                   (struct text){ all.data + last_len, all.len - last_len });
    buffer_consume(both, last_len);
    return is_repeated;
}

void compare_with_last_pod(struct inventory *inventory, const struct object *object)
{
    struct last_pod *last = &inventory->last_pod;
    const size_t last_len = last->json.len;
    put_trimmed_pod(&last->json, object->source, object->whole, false);
    if (drop_and_compare(&last->json, last_len))
        return;
    last->assessed.placement.assessment = NULL;
    last->owner.len = 0;
}

static void put_owner_if_controlled(struct buffer *out, const struct object *object)
{
    struct span namespace, owners;
    span_pick(object->source, object->metadata,
              PICKS({ "namespace", &namespace }, { "ownerReferences", &owners }));
    if (!text_contains(span_json(owners), "\"controller\""))
        return;
    buffer_append(out, namespace.data, namespace.len);
    buffer_append(out, owners.data, owners.len);
}

bool join_last_record(struct inventory *inventory, const struct object *object)
{
    struct last_pod *last = &inventory->last_pod;
    const size_t last_len = last->owner.len, count = workload_count(inventory);
    if (text_is(object->kind, "Pod"))
        put_owner_if_controlled(&last->owner, object);
    /* If the last one had a fault, it has no record, and this one must have its own complaint. */
    if (!drop_and_compare(&last->owner, last_len) || last->record + 1 != count) {
        last->record = count;
        return false;
    }
    weigh_replica(inventory, object);
    return true;
}

/* Of all that assess_workload() asks of a Pod, beside its JSON. Which node it names matters only
 * among Nodes, and those come later. */
static bool is_asked_alike(const struct workload *a, const struct workload *b)
{
    return a->has_node_name == b->has_node_name && a->has_skip_label == b->has_skip_label &&
           a->ignored_rules == b->ignored_rules && a->has_marked_pin == b->has_marked_pin &&
           a->is_live_pod == b->is_live_pod;
}

bool assess_unless_replica(const struct pod_parts *pod, struct span json, osfilter_error *error)
{
    struct inventory *inventory = pod->inventory;
    struct workload *workload = pod->workload, *last = &inventory->last_pod.assessed;
    if (pod->path[0] || (pod->node_name.data && pod->node_name.data[0] != '"') ||
        namespace_selector_of(inventory, workload).selector.data)
        return assess_workload(inventory, workload, span_json(json), error);

    if (last->placement.assessment && is_asked_alike(last, workload)) {
        workload->placement = last->placement;
        return true;
    }
    const bool is_assessed = assess_workload(inventory, workload, span_json(json), error);
    *last = *workload;
    return is_assessed;
}
