/* Reads a file, or standard input, one document at a time. It is YAML, or JSON with any number of
 * values in a row. Empty documents are passed over. */
#ifndef CLI_INPUT_READER_H
#define CLI_INPUT_READER_H

#include <stdio.h>

#include "cli/input/long_list.h"
#include "cli/input/yaml_feed.h"
#include "cli/input/yaml_reader.h"

struct reader {
    struct document document; /* the current one */
    struct buffer problem;    /* why reading stopped early, as "file:line: cause" */

    /* Set it once the reader is open. A long JSON list then comes as a document for each item, and
     * one for the rest of it, all with one number. Only visit_objects() can read those. */
    bool splits_lists;
    struct long_list list;

    FILE *file;
    struct buffer pending; /* read from the file; what lies before `used` is done with */
    size_t used;
    size_t line;       /* the one at `used` */
    bool met_template; /* the problem is at a template's {{ */
    struct yaml_reader yaml;
    struct yaml_feed feed;
};

/* "-" is standard input. A file that cannot be opened is a problem like any other. */
void reader_open(struct reader *reader, const char *path);

/* The same for bytes in memory, which must outlast the reader. */
void reader_open_text(struct reader *reader, const char *label, struct text text);

/* False at the end, and at a problem. */
bool reader_next(struct reader *reader);

/* Returns false, having complained, if there was a problem. */
bool reader_close(struct reader *reader);

/* The same, without the complaint. */
bool reader_close_quietly(struct reader *reader);

/* Calls `visit` on each document until it returns false. True if the whole file was visited. */
bool read_documents(const char *path, bool (*visit)(struct document *, void *), void *context);

/* Appends the bytes of a file, or of standard input. False, with errno set, if it cannot. */
bool read_bytes(const char *path, struct buffer *out);

/* How a path is shown to the user. */
const char *file_label(const char *path);

#endif
