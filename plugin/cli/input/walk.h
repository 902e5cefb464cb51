/* Turns the paths that a user gave into the files to read, each once, in a steady order. */
#ifndef CLI_INPUT_WALK_H
#define CLI_INPUT_WALK_H

#include <jansson.h>

#include "cli/input/objects.h"
#include "cli/input/yaml_reader.h"
#include "cli/util/flags.h"

struct input_file {
    char *path;
    char *real_path;     /* NULL for what is no regular file, such as standard input or a pipe */
    struct buffer bytes; /* once walk_load() has read them */
    bool is_named;       /* and not found in a folder */
};

/* Input that is no file: whole JSON values, such as an API server's typed lists. */
struct pages {
    const char *label; /* stands for a file's name */
    /* False at the end. A page lasts until the next call. */
    bool (*next)(struct pages *pages, struct text *page);
    bool has_failed; /* set by `next`, which has complained */
};

/* Set the first three or leave them zero; the rest is the result. */
struct walk {
    struct pages *pages;    /* read as the one file, in place of any path */
    struct buffer excludes; /* const char *, globs */
    const char
        *exclude_root;   /* a real path; the globs see what is below it by its path from there */
    struct buffer files; /* struct input_file */
    size_t excluded;     /* files and folders */
    size_t unvisited;    /* what is hidden, node_modules, and links to folders */
    size_t foreign;      /* files that cannot be read and are plainly no manifests */
    size_t unreadable;   /* files and folders; each has had its complaint */
    json_t *seen;        /* real path to index in `files` */
    bool is_quiet;       /* set it to pass over what cannot be entered */

    bool takes_hidden;         /* set it to leave only .git and node_modules unvisited */
    bool takes_argo_overrides; /* or this, to take just those of the hidden files */
    struct alias_count aliases;
    bool is_stopped; /* set by a visit, after which nothing more is read */
};

/* A folder gives its .yaml, .yml and .json files and each Kustomization, at any depth. False if memory ran out. */
bool walk_paths(struct walk *walk, struct operands paths);
void walk_free(struct walk *walk);

/* Whether a file of that name overrides the settings with which Argo CD deploys its folder. Argo CD
 * Image Updater commits those. */
bool is_argo_override(const char *name);

/* Reads each file's bytes, for a caller that needs them again. Counts those that cannot be read. */
void walk_load(struct walk *walk);

/* As read_objects(), but counts the file if it is foreign or unreadable.
 * A visit that returns false makes it unreadable, and reading goes on. */
void walk_read(struct walk *walk, const struct input_file *file,
               bool (*visit)(const struct object *, void *), void *context);

#endif
