/* For each line of standard input, prints the image's full name, or "refused". */
#include <stdio.h>
#include <stdlib.h>

#include "cli/registry/reference.h"

int main(void)
{
    struct buffer out = { 0 };
    char *line = NULL;
    size_t capacity = 0;
    for (ssize_t len; (len = getline(&line, &capacity, stdin)) > 0;) {
        struct reference reference;
        if (reference_parse((struct text){ line, (size_t)len - 1 }, &reference))
            buffer_puts(&out, "refused");
        else
            reference_write(&reference, &out);
        buffer_putc(&out, '\n');
    }
    bool is_written = !out.failed && fwrite(out.data, 1, out.len, stdout) == out.len;
    buffer_free(&out);
    free(line);
    return is_written ? EXIT_SUCCESS : EXIT_FAILURE;
}
