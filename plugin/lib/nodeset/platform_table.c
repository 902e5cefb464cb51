#include "lib/nodeset/platform_table.h"

#include <stdlib.h>

/* Seeding with an address keeps collisions from being planned. */
static uint64_t hash_in(const struct platform_table *table, const struct platform *platform)
{
    return platform_hash((uintptr_t)table, platform);
}

static bool append(struct platform_table *table, const struct platform *platform, uint64_t hash)
{
    size_t id = platform_table_count(table);
    struct platform_entry entry = { .platform = *platform, .users = 1 };
    if (!index_reserve(&table->index, id + 1) || !buffer_reserve(&table->entries, sizeof entry))
        return false;
    entry.strings =
        malloc(symbols_size(&platform->os, 1) + symbols_size(&platform->arch, 1) +
               symbols_size(&platform->build, 1) + symbols_size(platform->labels, LABEL_COUNT));
    if (!entry.strings)
        return false;

    char *room = symbols_move(&entry.platform.os, 1, entry.strings);
    room = symbols_move(&entry.platform.arch, 1, room);
    room = symbols_move(&entry.platform.build, 1, room);
    symbols_move(entry.platform.labels, LABEL_COUNT, room);
    *platform_table_at(table, id) = entry;
    table->entries.len += sizeof entry;
    index_insert(&table->index, hash, id);
    return true;
}

bool platform_table_acquire(struct platform_table *table, const struct node_facts *facts,
                            uint32_t *id)
{
    struct platform platform;
    if (!platform_describe(&platform, facts, &table->scratch))
        return false;

    uint64_t hash = hash_in(table, &platform);
    for (const struct slot *slot = index_first(&table->index, hash); slot;
         slot = index_next(&table->index, slot)) {
        struct platform_entry *entry = platform_table_at(table, slot->position);
        if (platform_equal(&entry->platform, &platform)) {
            table->unused -= entry->users++ == 0;
            *id = slot->position;
            return true;
        }
    }
    *id = (uint32_t)platform_table_count(table);
    return append(table, &platform, hash);
}

void platform_table_release(struct platform_table *table, uint32_t id)
{
    table->unused += --platform_table_at(table, id)->users == 0;
}

bool platform_table_plan_compaction(struct platform_table *table)
{
    enum {
        WORTH_KEEPING = 8
    };

    size_t count = platform_table_count(table);
    if (table->unused <= WORTH_KEEPING || table->unused <= count / 2)
        return false;
    uint32_t next_id = 0;
    for (size_t id = 0; id < count; id++) {
        struct platform_entry *entry = platform_table_at(table, id);
        entry->new_id = next_id;
        next_id += entry->users > 0;
    }
    return true;
}

void platform_table_compact(struct platform_table *table)
{
    size_t count = platform_table_count(table);
    index_clear(&table->index);
    for (size_t id = 0; id < count; id++) {
        struct platform_entry entry = *platform_table_at(table, id);
        if (entry.users == 0) {
            free(entry.strings);
            continue;
        }
        *platform_table_at(table, entry.new_id) = entry;
        index_insert(&table->index, hash_in(table, &entry.platform), entry.new_id);
    }
    table->entries.len -= table->unused * sizeof(struct platform_entry);
    table->unused = 0;
}

void platform_table_free(struct platform_table *table)
{
    for (size_t id = 0; id < platform_table_count(table); id++)
        free(platform_table_at(table, id)->strings);
    buffer_free(&table->entries);
    buffer_free(&table->scratch);
    index_free(&table->index);
}
