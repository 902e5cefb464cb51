#include "cli/plan/plan.h"

#include <stdlib.h>

#include "cli/inventory/placement.h"
#include "cli/plan/rebuilds.h"
#include "cli/util/memory.h"
#include "cli/util/tree.h"

const char *const move_state_names[MOVE_STATES + 1] = {
    [READY] = "ready",     [PINNED] = "pinned",     [UNKNOWN] = "unknown",
    [BLOCKED] = "blocked", [LEFT_OUT] = "left-out",
};

int compare_loads(struct load a, struct load b)
{
    const int64_t one = a.requests.cpu_millis, other = b.requests.cpu_millis;
    return one != other ? (one > other) - (one < other)
                        : (a.workloads > b.workloads) - (a.workloads < b.workloads);
}

int compare_texts(struct text a, struct text b)
{
    const size_t len = a.len < b.len ? a.len : b.len;
    const int order = len > 0 ? memcmp(a.data, b.data, len) : 0;
    return order != 0 ? order : (a.len > b.len) - (a.len < b.len);
}

struct planning {
    struct plan *plan;
    json_t *workload_indexes, *image_indexes;
    struct buffer key;
};

/* Finds the item that has the key, or appends this one. */
static size_t index_by_key(json_t *indexes, const char *key, struct buffer *items, const void *item,
                           size_t size)
{
    const json_t *known = json_object_get(indexes, key);
    if (known)
        return (size_t)json_integer_value(known);
    const size_t index = items->len / size;
    json_object_set_new_nocheck(indexes, key, json_integer((json_int_t)index));
    buffer_append(items, item, size);
    return index;
}

static enum move_state state_of(const struct workload *part)
{
    const char *name = part->placement.assessment->to_destination->state;
    enum move_state state = 0;
    while (state <= LEFT_OUT && strcmp(name, move_state_names[state]) != 0)
        state++;
    return state <= LEFT_OUT ? state : UNKNOWN;
}

/* ---- Joining pods to workloads --------------------------------------------------------------- */

/* A dump may lack a pod's ReplicaSet or its Deployment, and its names then lead there. */
static size_t workload_index_of(struct planning *p, const struct workload *part)
{
    const struct inventory *inventory = p->plan->inventory;
    const struct workload *top = part->top_owner ? part->top_owner : part;
    const struct weight *weight = weight_of(inventory, top);
    const bool has_maker = weight->maker_name.len > 0;
    struct plan_workload made = {
        .kind = pooled_text(inventory, has_maker ? weight->maker_kind : top->self.kind),
        .namespace = pooled_text(inventory, top->namespace),
        .name = pooled_text(inventory, has_maker ? weight->maker_name : top->self.name),
    };
    made.is_daemon_set = text_is(made.kind, "DaemonSet");

    /* Two manifests of one name are for two clusters or namespaces. A custom resource may have
     * several templates. */
    const bool is_of_one_cluster = inventory->weighing->has_live_pods && !top->render;
    p->key.len = 0;
    if (!is_of_one_cluster || top->has_generated_name)
        buffer_printf(&p->key, "%p %p %zu %p ", (const void *)top->file, (const void *)top->render,
                      has_maker ? 0 : top->document,
                      has_maker || top->is_custom ? NULL : (const void *)top);
    const struct text names[] = { made.kind, made.namespace, made.name };
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        buffer_append(&p->key, names[i].data, names[i].len);
        buffer_putc(&p->key, '/');
    }
    return index_by_key(p->workload_indexes, buffer_string(&p->key), &p->plan->workloads, &made,
                        sizeof made);
}

static void join_part(const struct inventory *inventory, struct plan_workload *workload,
                      const struct workload *part)
{
    const struct weight *weight = weight_of(inventory, part);
    const bool has_no_pod =
        weight->is_stored && (inventory->weighing->has_live_pods || inventory->walk.pages);
    if (part->is_live_pod && !workload->live_pod) {
        workload->live_pod = part;
        workload->requests = (struct requests){ 0 };
        workload->pods = 0;
    }
    if (part->is_live_pod || !(workload->live_pod || has_no_pod || workload->is_daemon_set ||
                               state_of(part) == LEFT_OUT)) {
        workload->pods += weight->pods;
        if (!workload->is_daemon_set)
            requests_add(&workload->requests, weight->requests);
    }
    if (weight->owner_label.len > 0 && (workload->owner.len == 0 || !part->is_live_pod))
        workload->owner = pooled_text(inventory, weight->owner_label);
    if (!part->is_live_pod && !workload->template)
        workload->template = part;
}

/* ---- Judging them ---------------------------------------------------------------------------- */

static size_t image_index_of(struct planning *p, const struct listed_image *listed)
{
    const struct image_batch *batch = p->plan->inventory->images;
    struct plan_image made = { listed->strings[LISTED_IMAGE], listed->strings[LISTED_BUILT_FOR] };
    made.fetched = batch ? image_batch_find(batch, made.name.data) : NULL;
    if (made.fetched) {
        made.fetched =
            &BUFFER_ITEMS(&batch->images, struct batch_image)[made.fetched->first_spelling];
        made.name = buffer_text(&made.fetched->name);
    }
    p->key.len = 0;
    buffer_append(&p->key, made.name.data, made.name.len);
    return index_by_key(p->image_indexes, buffer_string(&p->key), &p->plan->images, &made,
                        sizeof made);
}

static struct text why_unknown(const struct listed_image *image)
{
    const struct text *strings = image->strings;
    return strings[LISTED_WHY_UNJUDGED].len > 0 ? strings[LISTED_WHY_UNJUDGED]
           : strings[LISTED_DOUBT_MESSAGE].len > 0
               ? strings[LISTED_DOUBT_MESSAGE]
               : text_of("it does not say what it is built for");
}

/* Takes the first of the indexes if it is that one. */
static bool take_index(const size_t **indexes, size_t *count, size_t index)
{
    const bool is_first = *count > 0 && **indexes == index;
    *indexes += is_first;
    *count -= is_first;
    return is_first;
}

/* Returns how many leave it unknown. Its live pods show what replaces a placeholder, as a sidecar's
 * image replaces Istio's `auto`. */
static size_t add_uses(struct planning *p, size_t workload, const struct workload *part,
                       osfilter_move move)
{
    const bool has_live_pod = plan_workload_at(p->plan, workload)->live_pod;
    struct text list = pooled_text(p->plan->inventory, part->placement.images);
    size_t unknown = 0;
    for (size_t i = 0; list.len > 0 && move.unfit_image_count + move.unknown_image_count > 0; i++) {
        const struct listed_image image = take_listed_image(&list);
        const bool blocks = take_index(&move.unfit_images, &move.unfit_image_count, i);
        if (!blocks && !take_index(&move.unknown_images, &move.unknown_image_count, i))
            continue;
        if (!part->is_live_pod && has_live_pod &&
            text_is(image.strings[LISTED_SKIPPED], "placeholder"))
            continue;
        const struct image_use use = { workload, image_index_of(p, &image), blocks,
                                       image.strings[LISTED_WHY_UNJUDGED].len == 0 &&
                                           image.strings[LISTED_DOUBT_MESSAGE].len > 0,
                                       why_unknown(&image) };
        buffer_append(&p->plan->uses, &use, sizeof use);
        unknown += !blocks;
    }
    return unknown;
}

static void judge_part(struct planning *p, size_t index, const struct workload *part)
{
    struct plan_workload *workload = plan_workload_at(p->plan, index);
    const osfilter_move *move = part->placement.assessment->to_destination;
    enum move_state state = state_of(part);
    if (state == LEFT_OUT)
        return;
    workload->is_counted |= part->is_live_pod || !workload->live_pod;
    workload->has_unseen_class |= part->lacks_runtime_class && !workload->live_pod;
    const size_t unknown = add_uses(p, index, part, *move);
    if (state == UNKNOWN && unknown == 0 && move->unknown_image_count > 0)
        state = move->pinned_by ? PINNED : READY;

    workload->state = state > workload->state ? state : workload->state;
    workload->stays_unknown |= state == UNKNOWN || unknown > 0;
    /* A new node's pod is made from the template, whatever older pods tolerate. */
    workload->lacks_toleration |=
        move->lacks_toleration && !(part->is_live_pod && workload->template);
    workload->other_label = workload->other_label ? workload->other_label : move->other_label;
    if (move->pinned_by && (!workload->pinned || !part->is_live_pod))
        workload->pinned = part;
}

/* ---- Adding up ------------------------------------------------------------------------------- */

static int by_workload_and_image(const void *first, const void *second)
{
    const struct image_use *a = first, *b = second;
    return a->workload != b->workload ? (a->workload > b->workload) - (a->workload < b->workload)
           : a->image != b->image     ? (a->image > b->image) - (a->image < b->image)
                                      : b->blocks - a->blocks;
}

static void link_uses_to_workloads(struct plan *plan)
{
    struct image_use *uses = BUFFER_ITEMS(&plan->uses, struct image_use), *end = uses;
    const size_t count = BUFFER_COUNT(&plan->uses, struct image_use);
    if (count == 0)
        return;
    qsort(uses, count, sizeof *uses, by_workload_and_image);
    for (size_t i = 0; i < count; i++) {
        struct plan_workload *workload = plan_workload_at(plan, uses[i].workload);
        if (!workload->is_counted || (workload->uses.end && end[-1].image == uses[i].image))
            continue;
        plan_image_at(plan, uses[i].image)->user_count++;
        workload->uses.first = workload->uses.first ? workload->uses.first : end;
        *end++ = uses[i];
        workload->uses.end = end;
    }
    plan->uses.len = (size_t)(end - uses) * sizeof *uses;
}

static bool link_uses_to_images(struct plan *plan)
{
    const size_t count = BUFFER_COUNT(&plan->uses, struct image_use);
    if (!buffer_reserve(&plan->users, count * sizeof(size_t)))
        return false;
    for (size_t i = 0, end = 0; i < BUFFER_COUNT(&plan->images, struct plan_image); i++)
        plan_image_at(plan, i)->first_user = end += plan_image_at(plan, i)->user_count;
    for (size_t i = count; i-- > 0;) {
        struct plan_image *image =
            plan_image_at(plan, BUFFER_ITEMS(&plan->uses, struct image_use)[i].image);
        BUFFER_ITEMS(&plan->users, size_t)[--image->first_user] = i;
    }
    return true;
}

static struct text owner_by_namespace(const struct plan *plan, struct text namespace)
{
    namespace = namespace.len > 0 ? namespace : text_of("default");
    const json_t *labels = plan->inventory->weighing->namespace_labels;
    const struct text label = labels ? tree_text(tree_get(labels, namespace)) : (struct text){ 0 };
    return label.len > 0 ? label : namespace;
}

static int by_urgency(const void *first, const void *second)
{
    const struct plan_workload *a = *(const struct plan_workload *const *)first;
    const struct plan_workload *b = *(const struct plan_workload *const *)second;
    int order = is_missed_daemon_set(b) - is_missed_daemon_set(a);
    order = order ? order : compare_loads(load_of(b), load_of(a));
    order = order ? order : (int)b->state - (int)a->state;
    order = order ? order : compare_texts(a->namespace, b->namespace);
    order = order ? order : compare_texts(a->name, b->name);
    return order ? order : (a > b) - (a < b);
}

static void add_up(struct plan *plan)
{
    for (size_t i = 0; i < BUFFER_COUNT(&plan->workloads, struct plan_workload); i++) {
        struct plan_workload *workload = plan_workload_at(plan, i);
        load_add(&plan->totals[workload->is_counted ? workload->state : LEFT_OUT],
                 load_of(workload));
        if (!workload->is_counted)
            continue;
        if (workload->owner.len == 0)
            workload->owner = owner_by_namespace(plan, workload->namespace);
        load_add(&plan->whole, load_of(workload));
        buffer_append(&plan->by_urgency, &workload, sizeof(void *));
    }
    if (plan->by_urgency.len > 0)
        qsort(plan->by_urgency.data, BUFFER_COUNT(&plan->by_urgency, void *), sizeof(void *),
              by_urgency);
}

bool plan_make(struct plan *plan)
{
    const struct inventory *inventory = plan->inventory;
    struct planning p = { plan, json_object(), json_object() };
    size_t *indexes = calloc(workload_count(inventory) + 1, sizeof *indexes);
    for (size_t i = 0; i < workload_count(inventory) && indexes && !memory_has_run_out(); i++) {
        const struct workload *part = workload_at(inventory, i);
        if (part->is_owned)
            continue;
        indexes[i] = workload_index_of(&p, part);
        if (!memory_has_run_out())
            join_part(inventory, plan_workload_at(plan, indexes[i]), part);
    }
    for (size_t i = 0; i < workload_count(inventory) && indexes && !memory_has_run_out(); i++)
        if (!workload_at(inventory, i)->is_owned)
            judge_part(&p, indexes[i], workload_at(inventory, i));
    free(indexes);
    json_decref(p.workload_indexes);
    json_decref(p.image_indexes);
    buffer_free(&p.key);
    if (memory_has_run_out())
        return false;

    link_uses_to_workloads(plan);
    add_up(plan);
    return link_uses_to_images(plan) && order_rebuilds(plan) && !memory_has_run_out();
}

void plan_free(struct plan *plan)
{
    for (size_t i = 0; i < BUFFER_COUNT(&plan->images, struct plan_image); i++)
        buffer_free(&plan_image_at(plan, i)->newer_tag);
    buffer_free(&plan->workloads);
    buffer_free(&plan->by_urgency);
    buffer_free(&plan->images);
    buffer_free(&plan->uses);
    buffer_free(&plan->users);
    buffer_free(&plan->rebuilds);
}
