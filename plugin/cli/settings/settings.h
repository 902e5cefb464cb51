/* Settings are flags that are written as the keys of an object, in .osfilter.yaml or in the spec of
 * a KRM function's config. Whatever sets a flag first counts, so the command line is parsed first. */
#ifndef CLI_SETTINGS_SETTINGS_H
#define CLI_SETTINGS_SETTINGS_H

#include "cli/input/document.h"
#include "cli/util/flags.h"

/* A zeroed one is empty. The flags' targets point into it. */
struct settings {
    struct buffer given;  /* const struct flag *, each that has been set */
    struct buffer values; /* struct setting */
};

/* One string that a key gave to a flag. */
struct setting {
    char *value;
    char *place; /* as in ".osfilter.yaml:3" */
};

/* An object of settings, and what its keys may be besides the flags of `usage`. */
struct settings_reading {
    struct settings *settings;
    const struct usage *usage;
    bool (*is_forbidden)(struct text key);
    bool (*is_passed_over)(struct text key); /* may be NULL */
};

/* Sets each flag that has a key and is not yet set. A fault is left in `source`. */
void settings_read_keys(const struct settings_reading *reading, struct document *document,
                        struct source *source, struct span object);

/* Where a flag's value, known by its address, was written. NULL for the command line. */
const char *settings_place(const struct settings *settings, const char *value);

/* Complains of such a value, at its place. The message starts with the flag's name, without
 * dashes. Returns false. */
PRINTF_LIKE(4, 5)
bool settings_complain(const struct settings *settings, const struct usage *usage,
                       const char *value, const char *format, ...);

void settings_release(struct settings *settings);

#endif
