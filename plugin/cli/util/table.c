#include "cli/util/table.h"

#include <assert.h>
#include <stdio.h>

#include "cli/util/terminal.h"
#include "common/unicode.h"

enum {
    GAP = 3
};

void table_cell(struct table *table, struct text text)
{
    assert(table->column < MAX_COLUMNS);
    size_t start = table->cells.len;
    put_printable(&table->cells, text.len > 0 ? text : text_of("<none>"));

    size_t width = 0;
    for (size_t i = start; i < table->cells.len; i++)
        width += !utf8_is_continuation(table->cells.data[i]);
    if (width > table->widths[table->column])
        table->widths[table->column] = width;
    table->column++;
    buffer_putc(&table->cells, '\t');
}

void table_count(struct table *table, size_t count)
{
    char digits[sizeof "18446744073709551615"];
    snprintf(digits, sizeof digits, "%zu", count);
    table_cell(table, text_of(digits));
}

void table_end_row(struct table *table)
{
    if (table->cells.len > 0)
        table->cells.data[table->cells.len - 1] = '\n';
    table->column = 0;
}

void table_row(struct table *table, const char *const *cells)
{
    for (; *cells; cells++)
        table_cell(table, text_of(*cells));
    table_end_row(table);
}

void table_finish(struct table *table, struct buffer *out)
{
    size_t column = 0, width = 0;
    for (size_t i = 0; i < table->cells.len && !table->cells.failed; i++) {
        char c = table->cells.data[i];
        if (c == '\t') {
            buffer_printf(out, "%*s", (int)(table->widths[column++] + GAP - width), "");
            width = 0;
            continue;
        }
        buffer_putc(out, c);
        width += !utf8_is_continuation(c);
        if (c == '\n')
            column = width = 0;
    }
    buffer_free(&table->cells);
}
