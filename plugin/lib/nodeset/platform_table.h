/* Keeps each distinct platform once, under a small number. A zeroed table is empty. */
#ifndef LIB_NODESET_PLATFORM_TABLE_H
#define LIB_NODESET_PLATFORM_TABLE_H

#include "common/index.h"
#include "lib/rule/platform.h"

struct platform_entry {
    struct platform platform;
    char *strings;
    uint32_t users;
    uint32_t new_id; /* while the table is being compacted */
};

struct platform_table {
    struct buffer entries;
    struct index index;
    size_t unused;
    size_t class_users[OS_CLASSES + 1];
    uint32_t class_examples[OS_CLASSES + 1]; /* a platform of each class that has users */
    struct buffer scratch;
};

static inline size_t platform_table_count(const struct platform_table *table)
{
    return BUFFER_COUNT(&table->entries, struct platform_entry);
}

static inline struct platform_entry *platform_table_at(const struct platform_table *table,
                                                       size_t id)
{
    return &BUFFER_ITEMS(&table->entries, struct platform_entry)[id];
}

/* Finds or adds the node's platform, and counts one more user. False when out of memory. */
bool platform_table_acquire(struct platform_table *table, const struct node_facts *facts,
                            uint32_t *id);
void platform_table_release(struct platform_table *table, uint32_t id);

/* Unused platforms are dropped once they are the majority, which keeps the cost of that constant
 * for each update. If this says so, renumber the users by `new_id` and then compact. */
bool platform_table_plan_compaction(struct platform_table *table);
void platform_table_compact(struct platform_table *table);

void platform_table_free(struct platform_table *table);

#endif
