/* One document of a user's file, as JSON, with the way back to the lines that it came from. */
#ifndef CLI_INPUT_DOCUMENT_H
#define CLI_INPUT_DOCUMENT_H

#include "common/span.h"

/* From `offset` on, the JSON came from `line`. */
struct mark {
    size_t offset;
    size_t line;
};

/* An item of a list, which may be an item of another. */
struct list_item {
    struct span json;
    const struct list_item *parent;
    const char *key; /* of the list in its parent: "items", or "" for a bare array */
    size_t index;
};

struct document {
    const char *file; /* as it is shown to the user */
    struct text json; /* valid, and not null */
    bool is_yaml;
    bool holds_credentials;     /* set by whoever reads it, so that no fault quotes a value */
    struct buffer marks;        /* YAML: struct mark, in order */
    struct buffer marked_lines; /* YAML: size_t, in order; see pin_comment.h */
    struct mark counted;        /* JSON: how far newlines were last counted */
    size_t number;              /* in the file, from 1 and without the empty ones */
    struct text template;       /* the chart's, as Helm's "# Source:" comment names it */

    /* The one being visited. A fault's path is worked out from its start, and not from the
     * document's, so that a long list with a fault in each item takes linear time. */
    const struct list_item *item;

    /* Zero unless `json` is but one item of a long list, or the rest of it. */
    struct list_part {
        size_t offset;         /* to add to one in `json` */
        struct text item_kind; /* that the list gives the item */
        const struct outline *outline;
    } part;
};

static inline struct span document_root(const struct document *document)
{
    return (struct span){ document->json.data, document->json.len };
}

/* Where the byte at `at` stands in the whole document's JSON. */
static inline size_t document_offset(const struct document *document, const char *at)
{
    return document->part.offset + (size_t)(at - document->json.data);
}

/* The line of the file on which the byte at `at` was written. */
size_t document_line(struct document *document, const char *at);

/* Writes "file:line: path: message" for a fault found in the part that starts at `part`. */
void document_describe(struct document *document, const char *part, const osfilter_error *error,
                       struct buffer *out);

/* Complains in those words, and returns false. */
bool document_complain(struct document *document, const char *part, const osfilter_error *error);

/* Complains if a source on the document has a fault, and clears it so that reading goes on. */
bool document_recover(struct document *document, struct source *source);

/* Closes a source that was opened on the document, and complains if it had a fault. */
bool document_close_source(struct document *document, struct source *source);

#endif
