#include "lib/nodeset/node_set.h"

#include <stdlib.h>

#include "common/bounds.h"
#include "common/error.h"

static uint64_t hash_name(const osfilter_nodes *set, struct text name)
{
    return hash_text((uintptr_t)set, name);
}

/* Follows the slots that share a hash, from the first, to the one that has the name. */
static struct slot *follow(const osfilter_nodes *set, struct slot *slot, struct text name)
{
    while (slot && !text_equal(node_name(node_set_at(set, slot->position)), name))
        slot = index_next(&set->by_name, slot);
    return slot;
}

static struct slot *slot_of(const osfilter_nodes *set, struct text name)
{
    return follow(set, index_first(&set->by_name, hash_name(set, name)), name);
}

/* A look-up is three loads that each wait for the last, and between requests the cache goes cold.
 * Taking each step for all the names lets their misses overlap. */
void node_set_find_batch(const osfilter_nodes *set, const struct text *names, size_t count,
                         size_t *indexes)
{
    uint64_t hashes[NAME_BATCH];
    struct slot *slots[NAME_BATCH];
    for (size_t i = 0; i < count; i++) {
        hashes[i] = hash_name(set, names[i]);
        index_prefetch(&set->by_name, hashes[i]);
    }
    for (size_t i = 0; i < count; i++) {
        slots[i] = index_first(&set->by_name, hashes[i]);
        if (slots[i])
            __builtin_prefetch(node_set_at(set, slots[i]->position));
    }
    for (size_t i = 0; i < count; i++)
        if (slots[i])
            __builtin_prefetch(node_set_at(set, slots[i]->position)->name);
    for (size_t i = 0; i < count; i++) {
        const struct slot *slot = follow(set, slots[i], names[i]);
        indexes[i] = slot ? slot->position : NO_NODE;
    }
}

bool node_set_find(const osfilter_nodes *set, struct text name, size_t *index)
{
    const struct slot *slot = slot_of(set, name);
    if (slot)
        *index = slot->position;
    return slot != NULL;
}

static void set_platform_id(osfilter_nodes *set, size_t index, uint32_t id)
{
    node_set_at(set, index)->platform = id;
    BUFFER_ITEMS(&set->byte_ids, uint8_t)[index] = (uint8_t)(id < OVERFLOW_ID ? id : OVERFLOW_ID);
}

static void set_platform(osfilter_nodes *set, size_t index, uint32_t id)
{
    set_platform_id(set, index, id);
    BUFFER_ITEMS(&set->os_classes, uint8_t)[index] = node_set_platform(set, index)->os_class;
}

static void set_count(osfilter_nodes *set, size_t count)
{
    set->nodes.len = count * sizeof(struct node);
    set->byte_ids.len = set->os_classes.len = count;
}

static void drop_unused_platforms(osfilter_nodes *set)
{
    if (!platform_table_plan_compaction(&set->platforms))
        return;
    for (size_t i = 0; i < node_set_count(set); i++) {
        uint32_t id = node_set_at(set, i)->platform;
        set_platform_id(set, i, platform_table_at(&set->platforms, id)->new_id);
    }
    platform_table_compact(&set->platforms);
}

/* Takes a node's share of the set's tables. False if memory ran out. */
static bool acquire_node(osfilter_nodes *set, const struct node_facts *facts,
                         const osfilter_node_fields *fields, uint32_t *platform,
                         struct node_details **details)
{
    *details = set->is_detailed ? node_details_new(&set->words, fields) : NULL;
    if ((*details || !set->is_detailed) && platform_table_acquire(&set->platforms, facts, platform))
        return true;
    node_details_free(&set->words, *details);
    return false;
}

osfilter_status node_set_append(osfilter_nodes *set, const struct node_facts *facts,
                                const osfilter_node_fields *fields, osfilter_error *error)
{
    size_t index = node_set_count(set);
    if (index == MAX_NODES)
        return error_set(error, OSFILTER_ERROR_LIMIT, "more nodes than the limit of %d", MAX_NODES);

    uint32_t id;
    struct node node = { .name = malloc(facts->name.len + 1), .name_len = facts->name.len };
    if (!node.name || !buffer_reserve(&set->nodes, sizeof node) ||
        !buffer_reserve(&set->byte_ids, 1) || !buffer_reserve(&set->os_classes, 1) ||
        !acquire_node(set, facts, fields, &id, &node.details)) {
        free(node.name);
        return error_no_memory(error);
    }
    if (node.name_len > 0)
        memcpy(node.name, facts->name.data, node.name_len);
    node.name[node.name_len] = '\0';

    *node_set_at(set, index) = node;
    set_count(set, index + 1);
    set_platform(set, index, id);
    return OSFILTER_OK;
}

static void release_node(osfilter_nodes *set, size_t index)
{
    free(node_set_at(set, index)->name);
    node_details_free(&set->words, node_set_at(set, index)->details);
    platform_table_release(&set->platforms, node_set_at(set, index)->platform);
}

void node_set_truncate(osfilter_nodes *set, size_t count)
{
    for (size_t i = count; i < node_set_count(set); i++)
        release_node(set, i);
    set_count(set, count);
    drop_unused_platforms(set);
}

osfilter_status node_set_commit(osfilter_nodes *set, size_t first, osfilter_error *error)
{
    if (!index_reserve(&set->by_name, node_set_count(set))) {
        node_set_truncate(set, first);
        return error_no_memory(error);
    }
    for (size_t i = first; i < node_set_count(set); i++) {
        struct node *node = node_set_at(set, i);
        struct slot *namesake = slot_of(set, node_name(node));
        if (namesake) {
            namesake->position = (uint32_t)i;
            node->hides_namesake = true;
        } else if (node->name_len > 0) {
            index_insert(&set->by_name, hash_name(set, node_name(node)), i);
        }
    }
    return OSFILTER_OK;
}

osfilter_status node_set_put(osfilter_nodes *set, const struct node_facts *facts,
                             const osfilter_node_fields *fields, osfilter_error *error)
{
    size_t index = node_set_count(set);
    if (!node_set_find(set, facts->name, &index)) {
        osfilter_status status = node_set_append(set, facts, fields, error);
        return status == OSFILTER_OK ? node_set_commit(set, index, error) : status;
    }

    uint32_t id;
    struct node_details *details;
    if (!acquire_node(set, facts, fields, &id, &details))
        return error_no_memory(error);
    node_details_free(&set->words, node_set_at(set, index)->details);
    node_set_at(set, index)->details = details;
    platform_table_release(&set->platforms, node_set_at(set, index)->platform);
    set_platform(set, index, id);
    drop_unused_platforms(set);
    return OSFILTER_OK;
}

/* Fills the place of a node that is out of the index with the last node. */
static void swap_out(osfilter_nodes *set, size_t index)
{
    size_t last = node_set_count(set) - 1;
    release_node(set, index);
    if (index != last) {
        const struct node *moved = node_set_at(set, last);
        struct slot *slot = slot_of(set, node_name(moved));
        if (slot && slot->position == last)
            slot->position = (uint32_t)index;
        *node_set_at(set, index) = *moved;
        set_platform(set, index, moved->platform);
    }
    set_count(set, last);
}

bool node_set_remove(osfilter_nodes *set, struct text name)
{
    struct slot *slot = slot_of(set, name);
    if (!slot)
        return false;
    size_t index = slot->position;
    index_remove(&set->by_name, slot);

    /* `name` may be one of the set's own strings, so the copy that is compared is freed last. */
    struct node removed = *node_set_at(set, index);
    node_set_at(set, index)->name = NULL;
    swap_out(set, index);
    if (removed.hides_namesake)
        for (size_t i = node_set_count(set); i-- > 0;)
            if (text_equal(node_name(node_set_at(set, i)), node_name(&removed)))
                swap_out(set, i);
    free(removed.name);

    drop_unused_platforms(set);
    return true;
}

void node_set_release(osfilter_nodes *set)
{
    for (size_t i = 0; i < node_set_count(set); i++) {
        free(node_set_at(set, i)->name);
        free(node_set_at(set, i)->details);
    }
    word_table_free(&set->words);
    buffer_free(&set->nodes);
    buffer_free(&set->byte_ids);
    buffer_free(&set->os_classes);
    platform_table_free(&set->platforms);
    index_free(&set->by_name);
}
