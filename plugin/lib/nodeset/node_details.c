#include "lib/nodeset/node_details.h"

#include <stdlib.h>

static size_t word_count(size_t labels, size_t taints)
{
    return 2 * labels + TAINT_WORDS * taints;
}

struct node_details *node_details_new(struct word_table *words, const osfilter_node_fields *fields)
{
    const size_t count = word_count(fields->label_count, fields->taint_count);
    struct node_details *details = malloc(sizeof *details + count * sizeof(word_id));
    if (!details)
        return NULL;
    *details =
        (struct node_details){ fields->label_count, fields->taint_count, fields->is_unschedulable };

    word_id *next = details->words;
    for (size_t i = fields->label_count; i-- > 0;)
        *next++ = word_acquire(words, text_from(fields->labels[i].key));
    for (size_t i = fields->label_count; i-- > 0;)
        *next++ = word_acquire(words, text_from(fields->labels[i].value));
    for (size_t i = 0; i < fields->taint_count; i++, next += TAINT_WORDS) {
        next[TAINT_KEY] = word_acquire(words, text_from(fields->taints[i].key));
        next[TAINT_VALUE] = word_acquire(words, text_from(fields->taints[i].value));
        next[TAINT_EFFECT] = word_acquire(words, text_from(fields->taints[i].effect));
    }
    while (next > details->words) {
        if (*--next == NO_WORD) {
            node_details_free(words, details);
            return NULL;
        }
    }
    return details;
}

void node_details_free(struct word_table *words, struct node_details *details)
{
    for (size_t i = 0; details && i < word_count(details->label_count, details->taint_count); i++)
        word_release(words, details->words[i]);
    free(details);
}
