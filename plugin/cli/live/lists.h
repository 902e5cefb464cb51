/* Fetches a list, page by page. */
#ifndef CLI_LIVE_LISTS_H
#define CLI_LIVE_LISTS_H

#include "cli/live/kinds.h"

/* Set the first six; each but `kind` and `take` may be NULL. */
struct listing {
    const struct api_kind *kind;
    const char *namespace;
    const char *labels; /* selectors */
    const char *fields;
    /* May swap the page for another buffer. False ends the list, as a failure. */
    bool (*take)(void *context, struct buffer *page);
    void *context;

    size_t count; /* of the objects so far */
};

/* False unless the whole list was taken, and `reply` then says why. Its status is that of a refusal
 * only if no page was taken, so that a part is never passed off as nothing. */
bool list_pages(struct session *session, struct listing *listing, struct reply *reply);

#endif
