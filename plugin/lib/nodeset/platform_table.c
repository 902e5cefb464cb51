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
    if (!index_reserve(&table->index, id + 1) ||
        !buffer_reserve(&table->entries, sizeof(struct platform_entry)))
        return false;
    char *room =
        malloc(symbols_size(&platform->os, 1) + symbols_size(&platform->arch, 1) +
               symbols_size(&platform->build, 1) + symbols_size(platform->labels, LABEL_COUNT));
    if (!room)
        return false;

    struct platform_entry *entry = platform_table_at(table, id);
    *entry = (struct platform_entry){ .platform = *platform, .strings = room, .users = 1 };
    room = symbols_move(&entry->platform.os, 1, room);
    room = symbols_move(&entry->platform.arch, 1, room);
    room = symbols_move(&entry->platform.build, 1, room);
    symbols_move(entry->platform.labels, LABEL_COUNT, room);
    table->entries.len += sizeof *entry;
    table->class_users[platform->os_class]++;
    table->class_examples[platform->os_class] = (uint32_t)id;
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
            table->class_users[platform.os_class]++;
            *id = slot->position;
            return true;
        }
    }
    *id = (uint32_t)platform_table_count(table);
    return append(table, &platform, hash);
}

void platform_table_release(struct platform_table *table, uint32_t id)
{
    struct platform_entry *entry = platform_table_at(table, id);
    table->unused += --entry->users == 0;
    table->class_users[entry->platform.os_class]--;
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
        table->class_examples[entry.platform.os_class] = entry.new_id;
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
