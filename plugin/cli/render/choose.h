/* Which recipes are rendered for the paths that a user gave, and for what. */
#ifndef CLI_RENDER_CHOOSE_H
#define CLI_RENDER_CHOOSE_H

#include "cli/render/render.h"

struct choice {
    struct operands paths;
    const struct walk *given; /* the walk of those */
    struct walk *whole;       /* if set, gets the work tree's files, of which `given` are a part */
    bool will_fix;
};

/* `renders` starts zeroed. */
void renders_choose(struct renders *renders, struct choice choice);
void renders_free(struct renders *renders);

/* Whether the file goes into the render. */
bool render_uses(const struct render *render, const char *real_path);

#endif
