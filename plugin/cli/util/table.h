/* Tables in the manner of kubectl. */
#ifndef CLI_UTIL_TABLE_H
#define CLI_UTIL_TABLE_H

#include "common/buffer.h"

enum {
    MAX_COLUMNS = 16
};

/* A zeroed table is empty. The headings are its first row. */
struct table {
    struct buffer cells; /* each ends with a tab or a newline, which no printable text holds */
    size_t widths[MAX_COLUMNS];
    size_t column;
};

/* An empty cell shows as <none>. */
void table_cell(struct table *table, struct text text);
void table_count(struct table *table, size_t count);
void table_end_row(struct table *table);

/* A whole row. The list ends with NULL. */
void table_row(struct table *table, const char *const *cells);

/* Lays the table out and frees it. */
void table_finish(struct table *table, struct buffer *out);

#endif
