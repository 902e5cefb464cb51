/* Where a selector goes in a pod's JSON, and in the YAML that the JSON came from. */
#ifndef CLI_EDIT_SPLICE_H
#define CLI_EDIT_SPLICE_H

#include <stdint.h>

#include "cli/edit/selector.h"
#include "cli/input/yaml_reader.h"

struct selector_site {
    const char *spec;
    const char *selector; /* its value, even if that is null; NULL if it has no such key */
    unsigned keys;        /* a bit for each of `selector_keys` that is there, even as null */
};

struct selector_site find_selector_site(struct source *source, const char *spec);

/* Copies JSON from *copied up to the site, and writes the selector there. */
void splice_json(struct buffer *out, const char **copied, struct selector_site site,
                 struct selector selector);

/* Copies YAML, and follows libyaml's count of lines and columns on the way. */
struct yaml_cursor {
    struct text yaml; /* UTF-8 */
    size_t at;
    size_t line;
    size_t column;
    const char *line_end; /* the last one met */
};

struct yaml_cursor yaml_cursor_over(struct text yaml);

static inline yaml_mark_t end_of_line(yaml_mark_t mark)
{
    return (yaml_mark_t){ 0, mark.line, SIZE_MAX };
}

/* Goes forward to the mark. What it passes is appended to `out`, unless that is NULL. */
void yaml_cursor_advance(struct yaml_cursor *cursor, yaml_mark_t mark, struct buffer *out);

/* Of the member's value at that offset in the JSON; NULL if it is an alias or merged in. Its key's
 * place is the one before, and its own first key's the one after. */
const struct yaml_place *place_of(const struct buffer *places, size_t offset);

/* As splice_json(), in the style of what surrounds the site. `json` is the document's, and `places`
 * its struct yaml_place. False if the site is not written there, but is an alias or merged in.
 * With `marks_pin`, an architecture gets its comment, unless the whole spec is in flow style. */
bool splice_yaml(struct buffer *out, struct yaml_cursor *cursor, const char *json,
                 const struct buffer *places, struct selector_site site, struct selector selector,
                 bool marks_pin, ptrdiff_t *lines_added);

#endif
