/* What a detailed set keeps of a node beside its name and platform. */
#ifndef LIB_NODESET_NODE_DETAILS_H
#define LIB_NODESET_NODE_DETAILS_H

#include <wchar.h>

#include "lib/nodeset/word_table.h"

enum {
    TAINT_KEY,
    TAINT_VALUE,
    TAINT_EFFECT,
    TAINT_WORDS,
};

struct node_details {
    size_t label_count;
    size_t taint_count;
    bool is_cordoned;
    word_id words[]; /* the labels' keys, last first; then their values; then the taints */
};

/* NULL if memory ran out. */
struct node_details *node_details_new(struct word_table *words, const osfilter_node_fields *fields);

/* NULL is ignored. */
void node_details_free(struct word_table *words, struct node_details *details);

_Static_assert(sizeof(wchar_t) == sizeof(word_id), "so that libc's vector search finds a word");

/* The value of the last label with that key, or NO_WORD. */
static inline word_id node_label(const struct node_details *details, word_id key)
{
    const word_id *found = (const word_id *)wmemchr((const wchar_t *)details->words, (wchar_t)key,
                                                    details->label_count);
    return found ? found[details->label_count] : NO_WORD;
}

static inline const word_id *node_taint(const struct node_details *details, size_t index)
{
    return &details->words[2 * details->label_count + TAINT_WORDS * index];
}

#endif
