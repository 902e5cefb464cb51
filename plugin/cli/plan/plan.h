/* How much can move to a platform, what blocks the rest, whose that is, and in what order to mend it.
 * The library judges each pod. This joins pods to their workloads, and adds up. */
#ifndef CLI_PLAN_PLAN_H
#define CLI_PLAN_PLAN_H

#include "cli/inventory/weights.h"

/* A workload has the last of the four that its template or any of its pods has. */
enum move_state {
    READY,
    PINNED,
    UNKNOWN,
    BLOCKED,
    MOVE_STATES,
    LEFT_OUT = MOVE_STATES,
};

extern const char *const move_state_names[MOVE_STATES + 1];

struct load {
    struct requests requests;
    size_t workloads;
};

/* Texts lie in the inventory, which must not grow any more. */
struct plan_workload {
    struct text kind, namespace, name, owner;
    const struct workload *template; /* NULL if only its pods were read */
    const struct workload *live_pod; /* NULL if it has none */
    struct requests requests;
    size_t pods;
    bool is_daemon_set;

    bool is_counted; /* a pod of it is not left out; or a template, if it has no pod */
    enum move_state state;
    const struct workload *pinned; /* the template or the pod whose pin is told; or NULL */
    const char *other_label;       /* as osfilter_move has these two */
    bool lacks_toleration;
    bool has_unseen_class; /* a RuntimeClass, whose selector no pod shows */
    bool stays_unknown;    /* once its images are rebuilt */
    struct image_uses {
        const struct image_use *first, *end;
    } uses;
};

/* An image that blocks a workload, or leaves it unknown. Each pair comes once. */
struct image_use {
    size_t workload, image; /* indexes */
    bool blocks;
    bool is_in_doubt; /* the reason then continues a sentence that begins with the image */
    struct text why_unknown;
};

struct plan_image {
    struct text name; /* as it was first spelled */
    struct text built_for;
    const struct batch_image *fetched; /* may be NULL */
    size_t first_user, user_count;     /* in the plan's `users` */
    bool is_in_daemon_set;             /* which it blocks */
    struct load blocks;
    struct load frees;   /* once the images before it are rebuilt */
    struct load movable; /* all that is then ready or pinned */
    struct buffer newer_tag;
};

struct plan {
    const struct inventory *inventory;
    const char *destination;
    const char *only_namespace; /* if no other was read from the cluster; or NULL */

    struct buffer workloads;  /* struct plan_workload */
    struct buffer by_urgency; /* const struct plan_workload *, without those that are left out */
    struct buffer images;     /* struct plan_image */
    struct buffer uses;       /* struct image_use, by workload */
    struct buffer users;      /* size_t, an index of `uses`; by image */
    struct buffer rebuilds;   /* struct plan_image *, in the order of work */
    struct load totals[MOVE_STATES + 1];
    struct load whole; /* but for what is left out */
};

/* Set the first three. False if memory ran out. Free it in either case. */
bool plan_make(struct plan *plan);
void plan_free(struct plan *plan);

static inline struct plan_workload *plan_workload_at(const struct plan *plan, size_t index)
{
    return &BUFFER_ITEMS(&plan->workloads, struct plan_workload)[index];
}

static inline struct plan_image *plan_image_at(const struct plan *plan, size_t index)
{
    return &BUFFER_ITEMS(&plan->images, struct plan_image)[index];
}

static inline const struct image_use *use_of_image(const struct plan *plan,
                                                   const struct plan_image *image, size_t index)
{
    const size_t *users = BUFFER_ITEMS(&plan->users, size_t);
    return &BUFFER_ITEMS(&plan->uses, struct image_use)[users[image->first_user + index]];
}

static inline const struct plan_workload *workload_by_urgency(const struct plan *plan, size_t rank)
{
    return BUFFER_ITEMS(&plan->by_urgency, const struct plan_workload *)[rank];
}

static inline size_t rebuild_count(const struct plan *plan)
{
    return BUFFER_COUNT(&plan->rebuilds, void *);
}

static inline struct plan_image *rebuild_at(const struct plan *plan, size_t rank)
{
    return BUFFER_ITEMS(&plan->rebuilds, struct plan_image *)[rank];
}

static inline void load_add(struct load *sum, struct load more)
{
    requests_add(&sum->requests, more.requests);
    sum->workloads += more.workloads;
}

static inline struct load load_of(const struct plan_workload *workload)
{
    return (struct load){ workload->requests, 1 };
}

/* What can move with no rebuild. */
static inline struct load movable_now(const struct plan *plan)
{
    struct load load = plan->totals[READY];
    load_add(&load, plan->totals[PINNED]);
    return load;
}

/* By CPU, and then by the count of workloads. */
int compare_loads(struct load a, struct load b);
int compare_texts(struct text a, struct text b);

/* Whether the new nodes would, or may, run without it. */
static inline bool is_missed_daemon_set(const struct plan_workload *workload)
{
    return workload->is_daemon_set && (workload->state != READY || workload->lacks_toleration);
}

/* Whether it is ready only for nodes that have the label that it selects on. */
static inline bool needs_label(const struct plan_workload *workload)
{
    return !is_missed_daemon_set(workload) && workload->state == READY && workload->other_label;
}

#endif
