/* The Kubernetes objects in a document: itself, or the items of its lists. */
#ifndef CLI_INPUT_OBJECTS_H
#define CLI_INPUT_OBJECTS_H

#include "cli/input/document.h"

struct object {
    struct document *document;
    struct source *source; /* lasts for this visit; a fault left in it ends the visits */
    struct span whole;
    struct text kind; /* its own, or else its typed list's; may be absent */
    struct span api_version;
    struct span metadata;
    struct span spec;
    struct span status;
};

bool is_list_kind(struct text kind);

/* Pod for PodList. Absent for List. */
struct text kind_of_items(struct text list_kind);

/* span_member(), but a wrong type is no fault: a custom kind may use the same keys for anything. */
struct span member_if_object(struct source *source, struct span value, const char *key);

/* Kubernetes' own Node, and not another group's kind of that name. */
bool is_node(const struct object *object);

/* Its status.nodeInfo, or absent. */
struct span node_info_of(const struct object *object);

/* Records a fault if the object is plainly a Pod, CronJob, Node or List, but its kind is misspelt.
 * It would otherwise be passed over in silence. */
void refuse_misspelt_kind(const struct object *object);

/* Calls `visit` on each until it returns false. Complains of a fault in the source.
 * What is no mapping, and so no object, is visited with nothing but `whole`. */
bool visit_objects(struct document *document, bool (*visit)(const struct object *, void *),
                   void *context);

/* The same for each document of a file. */
bool read_objects(const char *path, bool (*visit)(const struct object *, void *), void *context);

#endif
