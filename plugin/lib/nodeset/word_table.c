#include "lib/nodeset/word_table.h"

#include <stdlib.h>

static struct word_entry *entry_at(const struct word_table *table, word_id id)
{
    return &BUFFER_ITEMS(&table->entries, struct word_entry)[id];
}

static uint64_t hash_word(const struct word_table *table, struct text text)
{
    return hash_text((uintptr_t)table, text);
}

static struct slot *slot_of(const struct word_table *table, struct text text)
{
    struct slot *slot = index_first(&table->index, hash_word(table, text));
    while (slot && !text_equal(symbol_text(word_symbol(table, slot->position)), text))
        slot = index_next(&table->index, slot);
    return slot;
}

word_id word_find(const struct word_table *table, struct text text)
{
    const struct slot *slot = slot_of(table, text);
    return slot ? slot->position : NO_WORD;
}

static word_id add_word(struct word_table *table, struct text text)
{
    const size_t count = BUFFER_COUNT(&table->entries, struct word_entry);
    struct word_entry entry = { symbol_of(text) };
    if (count == NO_WORD || !index_reserve(&table->index, count + 1) ||
        !buffer_reserve(&table->entries, sizeof entry))
        return NO_WORD;
    char *room = malloc(symbols_size(&entry.symbol, 1));
    if (!room)
        return NO_WORD;
    symbols_move(&entry.symbol, 1, room);

    const word_id id = table->first_free ? table->first_free - 1 : (word_id)count;
    if (table->first_free)
        table->first_free = entry_at(table, id)->next_free;
    else
        table->entries.len += sizeof entry;
    *entry_at(table, id) = entry;
    index_insert(&table->index, hash_word(table, text), id);
    return id;
}

word_id word_acquire(struct word_table *table, struct text text)
{
    word_id id = word_find(table, text);
    if (id == NO_WORD)
        id = add_word(table, text);
    if (id != NO_WORD)
        entry_at(table, id)->users++;
    return id;
}

void word_release(struct word_table *table, word_id id)
{
    if (id == NO_WORD || --entry_at(table, id)->users > 0)
        return;
    struct word_entry *entry = entry_at(table, id);
    index_remove(&table->index, slot_of(table, symbol_text(&entry->symbol)));
    free((void *)entry->symbol.data);
    *entry = (struct word_entry){ .next_free = table->first_free };
    table->first_free = id + 1;
}

void word_table_free(struct word_table *table)
{
    for (word_id id = 0; id < BUFFER_COUNT(&table->entries, struct word_entry); id++)
        free((void *)word_symbol(table, id)->data);
    buffer_free(&table->entries);
    index_free(&table->index);
}
