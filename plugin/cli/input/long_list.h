/* Takes the items of a long JSON list one at a time, so that it is never held whole.
 * It handles only what is plainly in order. At the list's end, or at anything else, what is left is
 * put together as one document, with null for each item that was taken, and is read as any other. */
#ifndef CLI_INPUT_LONG_LIST_H
#define CLI_INPUT_LONG_LIST_H

#include "cli/input/document.h"

/* Starts zeroed. */
struct long_list {
    struct buffer head; /* up to its [; empty unless a list is open */
    struct buffer kind; /* empty if it comes after the items, as kubectl prints it */
    struct list_item item;
    size_t taken;
    size_t len; /* from its start to the end of the last item taken */

    bool is_scanning;
    struct outline *outline; /* of the stretch that is being scanned, or NULL */
    struct source source;
    struct scanner scanner;
};

/* Returns the length of the head, or 0 if `text` does not plainly open a list. */
size_t long_list_open(struct long_list *list, struct text text);

enum list_step {
    LIST_HAS_ITEM, /* see `item` */
    LIST_NEEDS_MORE,
    LIST_IS_DONE,
};

/* `text` follows the head or the last item. It may move or grow only after LIST_NEEDS_MORE. */
enum list_step long_list_next(struct long_list *list, struct text text);

/* Writes what stands for the head and the items that were taken. */
void long_list_put_taken(const struct long_list *list, struct buffer *out);

void long_list_close(struct long_list *list);

#endif
