/* Keeps each distinct string once, under a number. Nodes share most of their labels' keys and
 * values. A zeroed table is empty. */
#ifndef LIB_NODESET_WORD_TABLE_H
#define LIB_NODESET_WORD_TABLE_H

#include "common/buffer.h"
#include "common/index.h"
#include "lib/rule/symbol.h"

typedef uint32_t word_id;

#define NO_WORD UINT32_MAX

struct word_entry {
    struct symbol symbol;
    uint32_t users;
    uint32_t next_free; /* as `first_free`, while it has no users */
};

struct word_table {
    struct buffer entries;
    struct index index;
    uint32_t first_free; /* 1 + the number of an entry with no users, or 0 */
};

static inline const struct symbol *word_symbol(const struct word_table *table, word_id id)
{
    return &BUFFER_ITEMS(&table->entries, struct word_entry)[id].symbol;
}

/* NO_WORD if it is not there. */
word_id word_find(const struct word_table *table, struct text text);

/* Finds or adds the word, and counts one more user. NO_WORD if memory ran out. */
word_id word_acquire(struct word_table *table, struct text text);

/* NO_WORD is ignored. */
void word_release(struct word_table *table, word_id id);

void word_table_free(struct word_table *table);

#endif
