/* What `check` remembers of its input: a small record for each workload. Owners and RuntimeClasses
 * may come in any order, so nothing is concluded until the last document has been read. */
#ifndef CLI_CHECK_INVENTORY_H
#define CLI_CHECK_INVENTORY_H

#include <sys/stat.h>

#include "cli/check/rules.h"
#include "cli/input/walk.h"
#include "cli/util/loader.h"

/* A string in the inventory's pool. */
struct pooled {
    size_t at;
    size_t len;
};

struct identity {
    struct pooled kind;
    struct pooled name;
    struct pooled uid;
};

/* A finding or a note that was made while the document was at hand. */
struct remark {
    enum rule rule;
    struct pooled message;
};

struct manifest_file {
    const struct input_file *input;
    struct timespec modified; /* when it was read */
    const char *why_no_fix;   /* NULL if --fix may try */
};

struct workload {
    const struct manifest_file *file;
    size_t line;
    size_t spec_line; /* of the pod's spec */
    struct identity self;
    struct identity controller;
    struct pooled namespace;
    const char *pod_path; /* as in "spec.template." */
    osfilter_assessment assessment;

    struct pooled runtime_class;
    struct pooled small_pod;       /* to merge that class into */
    struct pooled contested_label; /* which the class and the pod select on with different values */
    bool lacks_runtime_class;      /* or has several of that name, which differ */

    size_t first_remark;
    size_t remark_count;
    unsigned ignored_rules; /* one bit each */
    bool has_selector;
    bool has_ineffective_key; /* it seems meant to say more of its OS than it does */
    bool has_placeholder;     /* in what would say its OS */
    bool is_placed_by_patch;  /* its own kustomization gives it an OS */
    bool is_doubted_by_patch; /* one that is meant for it is at odds with the guess */
    bool is_owned;            /* and so reported at its top owner */
    bool is_fixed;
    const char *why_not_fixed;
};

struct inventory {
    const struct plugin *lib;
    const osfilter_options *options;
    unsigned ignored_rules;

    struct walk walk;
    struct manifest_file *files; /* one for each of the walk's */
    struct buffer workloads;     /* struct workload, in the order read */
    struct buffer remarks;       /* struct remark */
    struct buffer pool;
    json_t *runtime_classes;         /* name to its nodeSelector, or to null if they differ */
    struct buffer kustomize_patches; /* private to patches.c */

    size_t other_objects;
    size_t owned;
    size_t templates;
    size_t patches;
};

void inventory_free(struct inventory *inventory);

static inline size_t workload_count(const struct inventory *inventory)
{
    return BUFFER_COUNT(&inventory->workloads, struct workload);
}

static inline struct workload *workload_at(const struct inventory *inventory, size_t index)
{
    return &BUFFER_ITEMS(&inventory->workloads, struct workload)[index];
}

struct pooled pool_add(struct inventory *inventory, struct text text);

/* What has been written to the pool since its length was `start`. */
static inline struct pooled pooled_since(const struct inventory *inventory, size_t start)
{
    return (struct pooled){ start, inventory->pool.len - start };
}

/* Lasts until the pool next grows. */
static inline struct text pooled_text(const struct inventory *inventory, struct pooled string)
{
    return (struct text){ buffer_text(&inventory->pool).data + string.at, string.len };
}

/* Adds a remark on the workload that is being read. */
PRINTF_LIKE(3, 4) void remark(struct inventory *inventory, enum rule rule, const char *format, ...);

/* The library's word on a pod. */
bool assess_pod(const struct inventory *inventory, struct text pod, osfilter_assessment *out,
                osfilter_error *error);

/* One kind of thing that was passed over. */
struct skipped {
    const char *key; /* in JSON */
    size_t count;
    const char *one;
    const char *many;
};

enum {
    SKIPPED_KINDS = 8
};

void list_skipped(const struct inventory *inventory, struct skipped out[SKIPPED_KINDS]);

#endif
