#include "cli/edit/selector_lines.h"

#include "cli/input/objects.h"
#include "cli/util/terminal.h"

#define GREEN "\033[32m"
#define PLAIN "\033[0m"

static const char *const affinity_levels[] = {
    "affinity",
    "nodeAffinity",
    "requiredDuringSchedulingIgnoredDuringExecution",
    "nodeSelectorTerms",
};

struct spec_shape spec_shape_of(struct source *source, struct span selector, struct span affinity)
{
    struct spec_shape shape = { .has_selector = selector.data != NULL };
    for (unsigned key = 0; selector.data && key < SELECTOR_KEYS; key++)
        if (member_if_object(source, selector, selector_keys[key]).data)
            shape.selected_keys |= (unsigned char)(1U << key);
    for (struct span level = affinity;
         level.data && ++shape.affinity_depth < COUNT_OF(affinity_levels);)
        level = member_if_object(source, level, affinity_levels[shape.affinity_depth]);
    return shape;
}

/* ---- What is left to add --------------------------------------------------------------------- */

static struct selector missing_keys(struct selector_lines lines)
{
    for (unsigned key = 0; key < SELECTOR_KEYS; key++)
        if (lines.shape.selected_keys & 1U << key)
            lines.selector.values[key] = (struct text){ 0 };
    return lines.selector;
}

struct exclusion {
    struct text key;
    struct text values;
};

/* Takes the next that the selector does not settle off "KEY=V,V;KEY=V". False at the end. */
static bool next_exclusion(struct selector_lines *lines, struct exclusion *out)
{
    while (lines->excluded.len > 0) {
        out->values = text_take_part(&lines->excluded, ";");
        out->key = text_take_part(&out->values, "=");
        bool is_settled = false;
        for (size_t key = 0; key < SELECTOR_KEYS; key++)
            is_settled |= lines->selector.values[key].data && text_is(out->key, selector_keys[key]);
        if (!is_settled)
            return true;
    }
    return false;
}

static void put_values(struct buffer *out, struct text values)
{
    for (const char *lead = "["; values.len > 0; lead = ", ") {
        buffer_puts(out, lead);
        put_label_value(out, text_take_part(&values, ","));
    }
    buffer_putc(out, ']');
}

/* ---- As lines -------------------------------------------------------------------------------- */

struct block {
    struct buffer *out;
    struct text pod_path;
    bool has_colour;
    int indent;
};

static void start_line(const struct block *block)
{
    buffer_printf(block->out, "%s%*s", block->has_colour ? GREEN : "", block->indent, "");
}

static void end_line(const struct block *block)
{
    buffer_puts(block->out, block->has_colour ? PLAIN "\n" : "\n");
}

static void open_level(struct block *block, const char *key)
{
    start_line(block);
    buffer_printf(block->out, "%s:", key);
    end_line(block);
    block->indent += 2;
}

/* Says where the next lines go: in the spec, below the first `depth` of `levels`. */
static void put_heading(struct block *block, const char *lead, const char *const *levels,
                        size_t depth)
{
    buffer_printf(block->out, "  add to %s", lead);
    put_printable(block->out, block->pod_path);
    buffer_puts(block->out, "spec");
    for (size_t i = 0; i < depth; i++)
        buffer_printf(block->out, ".%s", levels[i]);
    buffer_puts(block->out, ":\n");
}

static void put_selector_block(struct block *block, struct selector selector, bool has_selector)
{
    put_heading(block, "", (const char *[]){ "nodeSelector" }, has_selector);
    block->indent = 4;
    if (!has_selector)
        open_level(block, "nodeSelector");
    for (size_t key = 0; key < SELECTOR_KEYS; key++) {
        if (!selector.values[key].data)
            continue;
        start_line(block);
        buffer_printf(block->out, "%s: ", selector_keys[key]);
        put_label_value(block->out, selector.values[key]);
        end_line(block);
    }
}

static void open_affinity(struct block *block, size_t depth, bool is_in_spec)
{
    const bool has_terms = depth == COUNT_OF(affinity_levels);
    if (!(is_in_spec && depth == 0))
        put_heading(block, has_terms ? "the matchExpressions of each of " : "", affinity_levels,
                    depth);
    block->indent = 4;
    for (; depth < COUNT_OF(affinity_levels); depth++)
        open_level(block, affinity_levels[depth]);
    if (!has_terms) {
        open_level(block, "- matchExpressions");
        block->indent += 2;
    }
}

void put_selector_lines(struct buffer *out, struct selector_lines lines, bool has_colour)
{
    struct block block = { out, lines.pod_path, has_colour };
    const struct selector selector = missing_keys(lines);
    if (selector_key_set(selector))
        put_selector_block(&block, selector, lines.shape.has_selector);

    struct exclusion exclusion;
    for (bool is_first = true; next_exclusion(&lines, &exclusion); is_first = false) {
        if (is_first)
            open_affinity(&block, lines.shape.affinity_depth,
                          selector_key_set(selector) && !lines.shape.has_selector);
        start_line(&block);
        buffer_printf(out, "- {key: %.*s, operator: NotIn, values: ", TEXT_ARGS(exclusion.key));
        put_values(out, exclusion.values);
        buffer_putc(out, '}');
        end_line(&block);
    }
}

/* ---- As words -------------------------------------------------------------------------------- */

void put_selector_words(struct buffer *out, struct selector_lines lines)
{
    const struct selector selector = missing_keys(lines);
    if (selector_key_set(selector)) {
        buffer_puts(out, "; add ");
        put_selector(out, selector, "'");
        buffer_printf(out, " to %.*sspec.nodeSelector", TEXT_ARGS(lines.pod_path));
    }
    struct exclusion exclusion;
    for (const char *lead = "; require the node affinity "; next_exclusion(&lines, &exclusion);
         lead = " and ") {
        buffer_printf(out, "%s%.*s NotIn ", lead, TEXT_ARGS(exclusion.key));
        put_values(out, exclusion.values);
    }
}
