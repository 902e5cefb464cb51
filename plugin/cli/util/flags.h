/* A command's flags and its --help, from one table. */
#ifndef CLI_UTIL_FLAGS_H
#define CLI_UTIL_FLAGS_H

#include "common/buffer.h"

/* A list of flags ends with `{ 0 }`. Each sets one of its three targets. */
struct flag {
    const char *name;
    const char *value; /* NULL for a switch. Written "a|b", it lists the only values allowed. */
    const char *help;
    char letter;
    bool *on; /* what it holds before parsing is the default */
    const char **string;
    struct buffer *strings; /* const char *, one for each time that it is given */
};

/* For a function to return. */
struct flag_list {
    struct flag flags[16];
};

struct usage {
    const char *command;  /* as in "osfilter filter" */
    const char *operands; /* NULL if it takes none */
    const char *description;
    void (*describe_more)(struct buffer *out); /* may be NULL */
    const char *examples;
    const struct flag *flags[4]; /* up to four lists */
    bool stops_at_operand;
    bool names_itself;    /* its first operand is the command's name, and is dropped */
    struct buffer *given; /* if not NULL, gets each const struct flag * that is met */
};

struct operands {
    char **items;
    size_t count;
};

enum parsed {
    PARSED,
    PARSED_HELP,  /* and it has been printed */
    PARSED_BADLY, /* and that has been said */
};

enum parsed flags_parse(const struct usage *usage, int argc, char **argv,
                        struct operands *operands);

/* NULL if there is none. Sets no flag, and takes an unknown one for a switch. */
const char *flags_first_operand(const struct usage *usage, int argc, char **argv);

/* NULL if there is none of that name. */
const struct flag *flags_find(const struct flag *list, struct text name);
const struct flag *usage_find_flag(const struct usage *usage, struct text name);

/* For a flag that takes a value. It keeps the pointer. */
bool flag_allows(const struct flag *flag, struct text value);
void flag_set_string(const struct flag *flag, const char *value);

/* Complains, and points to --help. Returns false. */
PRINTF_LIKE(2, 3) bool flags_complain(const struct usage *usage, const char *format, ...);

#endif
