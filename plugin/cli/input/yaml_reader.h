/* Turns libyaml's events into JSON text, as kubectl would: aliases are expanded, and the members
 * of a merge key are written in its place, where "the last key wins" gives them their meaning. */
#ifndef CLI_INPUT_YAML_READER_H
#define CLI_INPUT_YAML_READER_H

#include <jansson.h>
#include <yaml.h>

#include "cli/input/document.h"

/* Where a key or a value was written. What an alias or a merge key brings in has no place. */
struct yaml_place {
    size_t offset; /* in the document's JSON */
    yaml_mark_t start;
    yaml_mark_t end; /* of a scalar, or of what opens a mapping */
    enum yaml_form {
        FORM_OTHER,
        FORM_ALIAS,
        FORM_QUOTED,
        FORM_BLOCK_MAPPING,
        FORM_FLOW_MAPPING,
    } form;
};

/* What aliases have added, beyond what is free for documents of that length. */
struct alias_count {
    size_t values;
    size_t bytes;
};

/* A zeroed reader may be closed. */
struct yaml_reader {
    yaml_parser_t parser;
    struct buffer json;
    struct buffer *marks;
    struct buffer frames; /* the mappings and sequences that are open */
    yaml_event_t event;
    size_t line;
    yaml_mark_t start;     /* of the document */
    yaml_mark_t end;       /* of the document */
    struct buffer *places; /* if set, gets each document's struct yaml_place, in order */
    bool is_implicit;      /* the document has no --- */
    bool opens_like_json;  /* and it starts with { */

    json_t *anchors;        /* name to [start, length, values, depth] */
    struct buffer anchored; /* the JSON of each */
    size_t values;
    struct alias_count added; /* by this document */
    /* By those before it. Hand it from one reader to the next, if what they read is kept together. */
    struct alias_count earlier;

    struct buffer fault;
};

bool yaml_reader_open(struct yaml_reader *reader, yaml_read_handler_t *read, void *context);
void yaml_reader_close(struct yaml_reader *reader);

/* Fills in the document's `json` and `marks`. False at the end, at a fault, and if memory ran out. */
bool yaml_reader_next(struct yaml_reader *reader, struct document *document);

/* Writes "file:line: cause", or nothing if there was no fault. */
void yaml_reader_describe_fault(const struct yaml_reader *reader, const char *file,
                                struct buffer *out);

/* The line of a fault in the syntax, and that on which the faulty part began. 0 for none. */
void yaml_reader_fault_lines(const struct yaml_reader *reader, size_t lines[2]);

#endif
