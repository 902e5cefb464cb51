#include "cli/plan/rebuilds.h"

#include <stdlib.h>

struct ordering {
    struct plan *plan;
    /* A tournament: the second half has each image that is left, or NULL, and each place before that
     * has the winner of its two children. So a change takes logarithmic time. */
    struct plan_image **winners;
    size_t image_count;
    struct blockers {
        size_t count;
        size_t sum; /* of their indexes, which is the index of the last one left */
    } * left;       /* for each workload */
};

static struct plan_image *more_urgent(struct plan_image *a, struct plan_image *b)
{
    if (!a || !b)
        return a ? a : b;
    int order = a->is_in_daemon_set - b->is_in_daemon_set;
    order = order ? order
                  : compare_loads((struct load){ a->frees.requests },
                                  (struct load){ b->frees.requests });
    order = order ? order : compare_loads(a->blocks, b->blocks);
    return (order ? order : compare_texts(b->name, a->name)) > 0 ? a : b;
}

static void enter(struct ordering *o, size_t index, struct plan_image *image)
{
    size_t place = o->image_count + index;
    for (o->winners[place] = image; (place /= 2) > 0;)
        o->winners[place] = more_urgent(o->winners[2 * place], o->winners[2 * place + 1]);
}

static void credit_last_blocker(struct ordering *o, size_t workload)
{
    if (o->left[workload].count != 1)
        return;
    struct plan_image *image = plan_image_at(o->plan, o->left[workload].sum);
    load_add(&image->frees, load_of(plan_workload_at(o->plan, workload)));
    enter(o, o->left[workload].sum, image);
}

static void count_blockers(struct ordering *o)
{
    const struct plan *plan = o->plan;
    for (size_t i = 0; i < BUFFER_COUNT(&plan->uses, struct image_use); i++) {
        const struct image_use *use = &BUFFER_ITEMS(&plan->uses, struct image_use)[i];
        const struct plan_workload *workload = plan_workload_at(plan, use->workload);
        struct plan_image *image = plan_image_at(plan, use->image);
        if (!use->blocks)
            continue;
        load_add(&image->blocks, load_of(workload));
        image->is_in_daemon_set |= workload->is_daemon_set;
        o->left[use->workload].count++;
        o->left[use->workload].sum += use->image;
    }
    for (size_t i = 0; i < o->image_count; i++)
        if (plan_image_at(plan, i)->blocks.workloads > 0)
            enter(o, i, plan_image_at(plan, i));
    for (size_t i = 0; i < BUFFER_COUNT(&plan->workloads, struct plan_workload); i++)
        credit_last_blocker(o, i);
}

static void rebuild(struct ordering *o, struct plan_image *image, struct load *movable)
{
    const size_t index = (size_t)(image - plan_image_at(o->plan, 0));
    enter(o, index, NULL);
    for (size_t i = 0; i < image->user_count; i++) {
        const struct image_use *use = use_of_image(o->plan, image, i);
        const struct plan_workload *workload = plan_workload_at(o->plan, use->workload);
        if (!use->blocks)
            continue;
        o->left[use->workload].sum -= index;
        if (--o->left[use->workload].count == 0 && !workload->stays_unknown)
            load_add(movable, load_of(workload));
        credit_last_blocker(o, use->workload);
    }
    image->movable = *movable;
    buffer_append(&o->plan->rebuilds, &image, sizeof(void *));
}

bool order_rebuilds(struct plan *plan)
{
    const size_t image_count = BUFFER_COUNT(&plan->images, struct plan_image);
    struct ordering o = {
        plan,
        calloc(2 * image_count + 2, sizeof(void *)),
        image_count,
        calloc(BUFFER_COUNT(&plan->workloads, struct plan_workload) + 1, sizeof *o.left),
    };
    const bool has_memory = o.winners && o.left;
    if (has_memory) {
        count_blockers(&o);
        for (struct load movable = movable_now(plan); o.winners[1];)
            rebuild(&o, o.winners[1], &movable);
    }
    free(o.winners);
    free(o.left);
    return has_memory;
}
