#include "cli/edit/selector_lines.h"

#include "cli/util/terminal.h"
#include "common/labels.h"

#define GREEN "\033[32m"
#define PLAIN "\033[0m"

void put_selector_lines(struct buffer *out, struct selector_lines lines, bool has_colour)
{
    buffer_puts(out, "  add to ");
    put_printable(out, lines.pod_path);
    buffer_puts(out, lines.has_selector ? "spec.nodeSelector:\n" : "spec:\n");
    buffer_puts(out, has_colour ? GREEN : "");
    buffer_puts(out, lines.has_selector ? "    " : "    nodeSelector:\n      ");
    buffer_puts(out, OS_LABEL ": ");
    buffer_puts(out, lines.os);
    buffer_puts(out, has_colour ? PLAIN "\n" : "\n");
}
