/* What would make pods, but could not be looked at. */
#ifndef CLI_INVENTORY_NOT_RENDERED_H
#define CLI_INVENTORY_NOT_RENDERED_H

#include "cli/inventory/inventory.h"

/* Records it or, if it is unreadable input, complains. `file` is that of the hindered recipe. */
void note_hindered_render(struct inventory *inventory, const struct render *render,
                          const struct manifest_file *file);

/* `place` has its file, line, render, hindrance and site. */
void note_unrendered_object(struct inventory *inventory, const struct object *object,
                            struct unrendered place);

/* Writes why, to follow "as ". */
void put_hindrance(struct buffer *out, const struct render *render);

/* Writes the command that renders it. */
void put_render_command(struct buffer *out, const struct render *render);

/* The one finding for all that are not silenced, and have one hindrance. */
struct unrendered_finding {
    const struct buffer *all; /* const struct unrendered *; its place is that of the first */
    struct text subject;      /* as in "2 charts (a, b)" */
    struct text message;
    struct text command; /* with the words that lead to it */
};

void visit_unrendered(const struct inventory *inventory,
                      void (*visit)(const struct unrendered_finding *, void *), void *context);

/* Whether there is such a finding; and whether there is one for an object, such as a HelmRelease. */
bool is_any_unrendered_reported(const struct inventory *inventory);
bool is_any_deployer_reported(const struct inventory *inventory);

#endif
