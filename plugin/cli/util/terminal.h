/* Everything that the program prints passes through here, so that users' text stays text. What a
 * CI runner would take for a command is escaped on the way out. */
#ifndef CLI_UTIL_TERMINAL_H
#define CLI_UTIL_TERMINAL_H

#include <jansson.h>

#include "common/buffer.h"

/* Writes `text` with control characters, changes of direction and invalid UTF-8 as escapes. */
void put_printable(struct buffer *out, struct text text);

/* Writes "1 node" or "2 nodes". */
void put_count(struct buffer *out, size_t count, const char *one, const char *many);

/* Prints one line on standard error. complain() returns false, for `return complain(...)`. */
PRINTF_LIKE(1, 2) bool complain(const char *format, ...);
PRINTF_LIKE(1, 2) void inform(const char *format, ...);

/* If standard error is a terminal, shows a line there until the next, a message or end_progress(). */
PRINTF_LIKE(1, 2) void show_progress(const char *format, ...);
void end_progress(void);

/* From now on those lines start with a time and a level, and go to `write_line`, each with its
 * newline. Call it before starting threads that print. */
void terminal_start_log(void (*write_line)(struct text line));
void put_log_prefix(struct buffer *out, const char *level);

/* Once an allocation has failed, whatever a command has worked out may lack a piece. From then on
 * this is false and nothing is printed, until terminal_finish() says why. A server, which has a log,
 * goes on. */
bool may_give_results(void);
bool terminal_finish(void);

/* For what a server reads and keeps, in one thread. Complains if memory_failures() is no longer `failures`. */
bool had_memory_since(size_t failures);

/* These write to standard output, release their argument, and complain if they cannot.
 * A NULL report is one that could not be built. */
bool print_buffer(struct buffer *out);
bool print_json(json_t *report);

/* The same with nothing escaped, for manifests. */
bool print_verbatim(struct buffer *out);

/* Writes `out` to standard output and empties it, if it has grown large. For a long report, which
 * ends with print_buffer(). Call it between lines, or between JSON's values. */
void print_part(struct buffer *out);

/* Whether standard output is a terminal whose user has not turned colour off. */
bool wants_colour(void);

#endif
