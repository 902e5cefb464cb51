/* The inside of osfilter_nodes: names in order, each with the number of its platform. */
#ifndef LIB_NODESET_NODE_SET_H
#define LIB_NODESET_NODE_SET_H

#include "lib/nodeset/node_details.h"
#include "lib/nodeset/platform_table.h"

/* Platforms numbered from here on do not fit the byte table, and all stand there as this. */
enum {
    OVERFLOW_ID = UINT8_MAX
};

struct node {
    char *name;
    size_t name_len;
    struct node_details *details; /* NULL unless the set is detailed */
    uint32_t platform;
    bool hides_namesake; /* an earlier node has this name too */
};

struct osfilter_nodes {
    struct buffer nodes;      /* struct node */
    struct buffer byte_ids;   /* each node's platform again, packed for the vector spread */
    struct buffer os_classes; /* and that platform's class, in the same way */
    struct platform_table platforms;
    struct index by_name;
    bool is_detailed;
    struct word_table words; /* of the details */
};

static inline size_t node_set_count(const osfilter_nodes *set)
{
    return set->byte_ids.len;
}

static inline struct node *node_set_at(const osfilter_nodes *set, size_t index)
{
    return &BUFFER_ITEMS(&set->nodes, struct node)[index];
}

static inline const struct platform *node_set_platform(const osfilter_nodes *set, size_t index)
{
    return &platform_table_at(&set->platforms, node_set_at(set, index)->platform)->platform;
}

static inline struct text node_name(const struct node *node)
{
    return (struct text){ node->name, node->name_len };
}

/* Adding takes two steps, so that a failure can be undone: append the nodes, and then either commit
 * or truncate back to the first of them. Only committed nodes are found by name.
 * These fail with OSFILTER_ERROR_MEMORY or OSFILTER_ERROR_LIMIT, and change nothing then.
 * A detailed set keeps the labels, taints and cordon of `fields`, and another does not look at it. */
osfilter_status node_set_append(osfilter_nodes *set, const struct node_facts *facts,
                                const osfilter_node_fields *fields, osfilter_error *error);
osfilter_status node_set_commit(osfilter_nodes *set, size_t first, osfilter_error *error);
void node_set_truncate(osfilter_nodes *set, size_t count);

osfilter_status node_set_put(osfilter_nodes *set, const struct node_facts *facts,
                             const osfilter_node_fields *fields, osfilter_error *error);
bool node_set_remove(osfilter_nodes *set, struct text name);
bool node_set_find(const osfilter_nodes *set, struct text name, size_t *index);

#define NO_NODE SIZE_MAX
enum {
    NAME_BATCH = 32
};

/* Finds up to NAME_BATCH names, faster than one by one. Each gets its index, or NO_NODE. */
void node_set_find_batch(const osfilter_nodes *set, const struct text *names, size_t count,
                         size_t *indexes);

/* Frees what the set holds. A zeroed set is empty. */
void node_set_release(osfilter_nodes *set);

#endif
