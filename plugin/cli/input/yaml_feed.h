/* Cuts YAML into the pieces that libyaml is given, so as to place the comments that it drops: a pin's,
 * and Helm's "# Source:". */
#ifndef CLI_INPUT_YAML_FEED_H
#define CLI_INPUT_YAML_FEED_H

#include "cli/input/yaml_reader.h"

/* So many bytes must be waiting, unless the file has no more. Either comment fits in them. */
enum {
    YAML_FEED_LOOKAHEAD = 4096
};

/* Starts zeroed. */
struct yaml_feed {
    bool is_at_pin_comment; /* the last piece was one */

    /* The last two, the newer first: libyaml may read into the next document. */
    struct source_comment {
        size_t line;
        struct buffer template;
    } sources[2];
};

/* The length of the next piece, which is at most `room`. `waiting` starts on `line`. */
size_t yaml_feed_next(struct yaml_feed *feed, struct text waiting, size_t line, size_t room);

/* Whether the last piece, which ends `given`, marks a pin. If so, libyaml is on the pin's line when
 * it asks for the next. */
bool yaml_feed_is_at_marked_pin(const struct yaml_feed *feed, struct text given,
                                struct text waiting);

/* The chart's template that made the document which `yaml` has just read; or absent. */
struct text yaml_feed_template(const struct yaml_feed *feed, const struct yaml_reader *yaml,
                               struct document *document);

void yaml_feed_free(struct yaml_feed *feed);

#endif
