/* Makes one stream of several files, for kubectl to read. */
#ifndef CLI_PIN_JOIN_H
#define CLI_PIN_JOIN_H

#include "cli/input/walk.h"

/* One file is written as it is. Several become UTF-8 with no byte-order mark: JSON values in a row
 * if they all are JSON, or else YAML documents. */
void join_files(const struct input_file *files, size_t count, struct buffer *out);

#endif
