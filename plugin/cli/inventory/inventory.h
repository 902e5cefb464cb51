/* What `check` remembers of its input: a small record for each workload. Owners and RuntimeClasses
 * may come in any order, so nothing is concluded until the last document has been read. */
#ifndef CLI_INVENTORY_INVENTORY_H
#define CLI_INVENTORY_INVENTORY_H

#include <sys/stat.h>

#include "cli/edit/selector_lines.h"
#include "cli/input/walk.h"
#include "cli/inventory/kept_assessments.h"
#include "cli/inventory/rules.h"
#include "cli/registry/batch.h"
#include "cli/render/render.h"
#include "cli/util/platforms.h"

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
    const osfilter_rule *rule;
    struct pooled message;
    osfilter_systems only_on; /* if set, it holds only where the pod runs on just that OS */
    bool is_moot_with_images; /* once they have been read */
};

#define INEFFECTIVE_KEY_OBSTACLE \
    "a key in it is mis-cased, misplaced or written twice, and may be meant to name the OS"
#define JSON_OBSTACLE "it is JSON, and only YAML is edited"
#define PARTLY_UNREADABLE_OBSTACLE "part of it cannot be read"

/* Where in a file a pod's spec is written, or else the object. */
struct site {
    size_t document;    /* its number */
    size_t spec_offset; /* in that document's JSON */
};

/* An object as it is written, in a file that kustomize builds on. */
struct source_object {
    struct pooled kind;
    struct pooled name;
    struct pooled namespace;
    size_t line;
    struct site site;
    unsigned selector_keys;   /* those that it has */
    struct pooled marked_pin; /* the architecture, if its line has the comment of --fix */
    const char *obstacle;     /* to a fix, or NULL */
};

struct manifest_file {
    const struct input_file *input;
    size_t order;           /* the walk's files come first */
    struct stat status;     /* from before it was read */
    const char *why_no_fix; /* NULL if --fix may try */
    struct buffer sources;  /* struct source_object */
    bool has_read_sources;
    bool has_read_surroundings;
};

/* One that a render uses, and that is not the walk's. */
struct other_file {
    struct manifest_file file;
    struct input_file input;
};

/* A kustomization, a chart, or an object that deploys one. */
struct unrendered {
    const struct manifest_file *file;
    size_t line;
    const struct render *render; /* an object has the one that built it, if any */
    enum hindrance hindrance;
    struct pooled name;
    bool is_silenced;
    struct site site;
};

/* The library's answer. Each of the lists has a NUL after each item. */
struct placement {
    const osfilter_assessment
        *assessment;              /* shared with others, so its messages are not this one's */
    struct pooled messages;       /* one for each of its findings */
    struct pooled missing_images; /* their names, until the inventory has fetched them */
    struct pooled unread_images;  /* a note for each */
    struct pooled images;         /* as take_listed_image() reads them, if `lists_images` */
    bool has_skipped_image;
};

struct workload {
    const struct manifest_file *file;
    size_t line;
    size_t document;                    /* its number, in the file or in what was built */
    size_t spec_offset;                 /* of the pod's spec, in that document's JSON */
    const struct render *render;        /* NULL if it is judged as it stands */
    const struct source_object *source; /* what kustomize built it from, if that is known */
    struct identity self;
    struct identity controller;
    struct pooled api_version;
    struct pooled namespace;
    struct pooled pod_path; /* as in "spec.template." */
    struct pooled origin;   /* the chart's template */
    struct placement placement;

    struct pooled runtime_class;
    struct pooled pod;        /* its trimmed JSON, if it may have to be assessed again */
    bool lacks_runtime_class; /* or has several of that name, which differ */

    size_t first_remark;
    size_t remark_count;
    rule_set ignored_rules;
    bool has_generated_name;
    bool has_node_name;
    bool is_daemon_set;
    bool is_custom;      /* it is not known to accept a selector, so it is never edited */
    bool has_skip_label; /* on the object, and not on its template */
    bool has_marked_pin; /* its architecture line has the comment of --fix, here or in its source */
    struct spec_shape shape;
    bool has_ineffective_key; /* so it may be meant to say more of its OS than it does */
    bool has_placeholder;     /* in what would say its OS */
    bool is_witness;          /* it is not reported, but a fix must suit it */
    bool is_owned;            /* and so reported at its top owner */
    bool is_live_pod; /* this and the next are set only where the inventory has a weighing */
    uint32_t weight;
    const struct workload *top_owner; /* NULL if it has none; valid until witnesses are dropped */
    struct selector added;            /* by --fix */
    bool has_lost_selector;           /* to a patch, after that */
    const char *caution;              /* that came with what --fix or pin wrote; or NULL */
    struct pooled why_not_fixed;
    struct pooled why_not_lifted;
};

/* What replicas.c remembers, to tell whether the next Pod is like it. */
struct last_pod {
    struct buffer json;       /* trimmed and unbound */
    struct workload assessed; /* the last with that JSON; it has no assessment if none was */
    struct buffer owner; /* for a plan: its namespace and ownerReferences, if it has a controller */
    size_t record;       /* for a plan: its index among the workloads */
};

struct inventory {
    const struct plugin *lib;
    const osfilter_options *options;
    rule_set ignored_rules;
    struct image_batch *images; /* NULL unless they are read */
    bool has_fetched_images;
    bool lists_images; /* for the report; if they are not read, see list_unread_images() */
    struct cluster_platforms *platforms;
    struct weighing *weighing; /* NULL unless it is for a plan */
    struct buffer check_flags; /* the user's, for a command that a hint gives; each after a space */
    struct buffer pin_flags;   /* those of these that `pin` takes */

    struct walk walk;
    struct renders renders;
    struct manifest_file *files; /* one for each of the walk's, and then a zeroed one */
    struct buffer other_files;   /* struct other_file * */
    json_t *other_file_indexes;  /* by real path */
    struct buffer unrendered;    /* struct unrendered */
    struct buffer workloads;     /* struct workload, in the order read */
    struct buffer remarks;       /* struct remark */
    struct kept_assessments assessments;
    struct buffer pool;
    struct last_pod last_pod;
    json_t *runtime_classes; /* as runtime_classes.h has them */
    json_t *namespaces;      /* as namespaces.c has them */
    osfilter_nodes *nodes;   /* NULL unless the list or the images may need them */
    json_t *patched_folders; /* as deployers.c has them */
    json_t *pod_makers;      /* the part of `other_kinds` from which pods are made */
    json_t *read_kinds;      /* the part of `other_kinds` that bears on workloads, as Nodes do */
    json_t *other_kinds;     /* kind to the count of its objects that hold no workload */

    size_t other_objects;
    size_t read_objects; /* those of these that are in `read_kinds` */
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

/* Whether the list is made of Nodes, and an unreadable file may hold more. */
static inline bool may_lack_nodes(const struct inventory *inventory)
{
    return inventory->nodes && inventory->platforms->needs_nodes && inventory->walk.unreadable > 0;
}

struct file_workloads {
    struct workload *first;
    struct workload *end;
};

/* Those from *index on that are in one file. Moves *index past them. */
struct file_workloads next_file(const struct inventory *inventory, size_t *index);

/* The same for those that are written at one site; and for those that are also built from it. */
struct file_workloads next_site(const struct inventory *inventory, size_t *index);
struct file_workloads next_source(const struct inventory *inventory, size_t *index);

/* Its document is 0 if that is not known. */
static inline struct site site_of(const struct workload *workload)
{
    return workload->source   ? workload->source->site
           : workload->render ? (struct site){ 0 }
                              : (struct site){ workload->document, workload->spec_offset };
}

void drop_witnesses(struct inventory *inventory);

/* The spec in the JSON that is kept of its pod, as a tree to release; or NULL. */
json_t *kept_spec(const struct inventory *inventory, const struct workload *workload);

struct pooled pool_add(struct inventory *inventory, struct text text);

/* No argument may lie in the pool. */
PRINTF_LIKE(2, 3) struct pooled pool_printf(struct inventory *inventory, const char *format, ...);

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

/* Takes the first item off one of a placement's lists. */
struct text take_listed(struct text *list);

/* Adds a remark on the workload that is being read. No argument may lie in the pool. */
PRINTF_LIKE(3, 4)
void remark(struct inventory *inventory, const osfilter_rule *rule, const char *format, ...);

/* One kind of thing that was passed over. */
struct skipped {
    const char *key; /* in JSON */
    size_t count;
    const char *one;
    const char *many;
    size_t read; /* how many of them bear on workloads, which the text tells apart */
};

enum {
    SKIPPED_KINDS = 8
};

void list_skipped(const struct inventory *inventory, struct skipped out[SKIPPED_KINDS]);

#endif
