/* How a reader fills an osfilter_pod: it sets the plain flags and symbols itself, and gives the rest
 * here, in the order of these declarations. The pod borrows every string. */
#ifndef LIB_RULE_POD_BUILDER_H
#define LIB_RULE_POD_BUILDER_H

#include "lib/rule/node_demands.h"
#include "lib/rule/pod.h"

/* Whom admission has found to be the author of a pod's OS selector, and of the exclusions that its
 * annotation records. What is ours is left out, so that the pod is judged as it was written. */
enum author {
    AUTHOR_UNKNOWN,
    AUTHOR_USER,
    AUTHOR_OSFILTER,
};

struct pod_builder {
    osfilter_pod *pod;
    const osfilter_options *options;
    enum author os_selector_author;
    enum author arch_selector_author;
    enum author exclusions_author;
    struct exclusions
        stored_exclusions; /* ours in an update's old pod, whatever the new one records */
    architecture_set our_tolerations; /* left out too */
    bool needs_clues; /* the reader's to set, where it needs them whatever the settings */

    struct text added_os;   /* the annotation, which the reader sets where the options have Nodes */
    struct text added_arch; /* the annotation, which it sets before the selector and the affinity */

    struct node_demands demands; /* filled only there too, and for a destination */
    const osfilter_runtime_class *runtime_class;
    struct exclusions recorded;
    bool selects_our_architecture;
    struct text doubting_label; /* the first that may stand for an architecture */

    /* The term and the requirement that are being read. */
    struct {
        size_t start;
        bool is_empty;
        bool is_valid;
        bool has_field;
        bool had_exclusion[2][EXCLUSION_KINDS]; /* the recorded one, and the stored one */
    } term;
    struct requirement requirement;
    struct text key;
    bool is_field;
};

/* The pod needs pod_release() from here on. */
void pod_builder_start(struct pod_builder *b, osfilter_pod *pod, const osfilter_options *options);

/* For a pod that has spec.os. `name` may be absent. */
void pod_builder_set_os(struct pod_builder *b, struct text name);
void pod_builder_add_resource(struct pod_builder *b, struct text name);

/* Hints of Windows are the clues that images alone do not call for. */
static inline bool pod_builder_wants_hints(const struct pod_builder *b)
{
    return b->needs_clues || b->options->default_os || b->pod->has_pod_resources;
}

/* Clues are what only the guess, the pin and images need: tolerations, containers and preferred
 * terms. Where they are not wanted a reader may skip them, but for a virtual node's toleration. */
static inline bool pod_builder_wants_clues(const struct pod_builder *b)
{
    return b->options->images || pod_builder_wants_hints(b);
}

void pod_builder_add_owner(struct pod_builder *b, struct text kind);
void pod_builder_set_node_name(struct pod_builder *b, struct text name);
void pod_builder_set_runtime_class(struct pod_builder *b, struct text name);
void pod_builder_add_toleration(struct pod_builder *b, struct toleration toleration);
void pod_builder_add_container(struct pod_builder *b, struct text name, struct text image,
                               struct text pull_policy);
void pod_builder_add_image_volume(struct pod_builder *b, struct text name, struct text reference,
                                  struct text pull_policy);
void pod_builder_add_windows_options(struct pod_builder *b, bool is_host_process);

/* A word of a command, or a key or value of a preferred term. */
void pod_builder_add_clue(struct pod_builder *b, struct text text);

/* The rest is in selection_builder.c. An absent value takes back an earlier one. */
void pod_builder_add_selector(struct pod_builder *b, struct text key, struct text value);

/* Required node affinity. `excluded` is the annotation, and may be absent. */
void pod_builder_start_affinity(struct pod_builder *b, struct text excluded);
void pod_builder_start_term(struct pod_builder *b);
void pod_builder_start_requirement(struct pod_builder *b, struct text key,
                                   struct text operator_name);
void pod_builder_add_value(struct pod_builder *b, struct text value);
void pod_builder_end_requirement(struct pod_builder *b);

/* In place of pod_builder_start_requirement(), for one of matchFields. */
void pod_builder_start_field(struct pod_builder *b, struct text key, struct text operator_name);
void pod_builder_end_term(struct pod_builder *b);
void pod_builder_end_selection(struct pod_builder *b);

/* False if memory ran out at any point. `demands` needs node_demands_release() in any case. */
bool pod_builder_finish(struct pod_builder *b);

#endif
