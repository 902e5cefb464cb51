#include "cli/edit/selector_lines.h"

#include "cli/input/objects.h"
#include "cli/util/terminal.h"
#include "common/labels.h"

#define GREEN "\033[32m"
#define PLAIN "\033[0m"

static const char *const affinity_levels[] = {
    "affinity",
    "nodeAffinity",
    REQUIRED_AFFINITY,
    "nodeSelectorTerms",
};

struct spec_shape spec_shape_of(struct source *source, struct span selector, struct span affinity)
{
    struct spec_shape shape = { .has_selector = selector.data != NULL };
    for (struct span level = affinity;
         level.data && ++shape.affinity_depth < COUNT_OF(affinity_levels);)
        level = member_if_object(source, level, affinity_levels[shape.affinity_depth]);
    return shape;
}

static void put_values(struct buffer *out, const char *lead,
                       const osfilter_requirement *requirement)
{
    for (size_t i = 0; i < requirement->value_count; i++) {
        buffer_printf(out, "%s%s", i == 0 ? lead : ", ", i == 0 ? "[" : "");
        put_label_value(out, text_from(requirement->values[i]));
    }
    buffer_puts(out, requirement->value_count > 0 ? "]" : "");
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
    if (!lines.remedy)
        return;
    struct block block = { out, lines.pod_path, has_colour };
    const struct selector selector = selector_of(lines.remedy);
    if (selector.lifts_pin) {
        buffer_puts(out, "  take " ARCH_LABEL " out of ");
        put_printable(out, lines.pod_path);
        buffer_puts(out, "spec.nodeSelector\n");
    }
    if (selector_key_set(selector))
        put_selector_block(&block, selector, lines.shape.has_selector);

    if (lines.remedy->requirement_count > 0)
        open_affinity(&block, lines.shape.affinity_depth,
                      selector_key_set(selector) && !lines.shape.has_selector);
    for (size_t i = 0; i < lines.remedy->requirement_count; i++) {
        const osfilter_requirement *requirement = &lines.remedy->requirements[i];
        start_line(&block);
        buffer_printf(out, "- {key: %s, operator: %s", requirement->key.data,
                      requirement->operator_name.data);
        put_values(out, ", values: ", requirement);
        buffer_putc(out, '}');
        end_line(&block);
    }
    if (lines.remedy->caution)
        buffer_printf(out, "  with that, %s\n", lines.remedy->caution);
}

/* ---- As words -------------------------------------------------------------------------------- */

void put_selector_words(struct buffer *out, struct selector_lines lines)
{
    if (!lines.remedy)
        return;
    const struct selector selector = selector_of(lines.remedy);
    if (selector.lifts_pin)
        buffer_printf(out, "; take " ARCH_LABEL " out of %.*sspec.nodeSelector",
                      TEXT_ARGS(lines.pod_path));
    if (selector_key_set(selector)) {
        buffer_puts(out, "; add ");
        put_selector(out, selector, "'");
        buffer_printf(out, " to %.*sspec.nodeSelector", TEXT_ARGS(lines.pod_path));
    }
    for (size_t i = 0; i < lines.remedy->requirement_count; i++) {
        const osfilter_requirement *requirement = &lines.remedy->requirements[i];
        buffer_printf(out, "%s%s %s", i == 0 ? "; require the node affinity " : " and ",
                      requirement->key.data, requirement->operator_name.data);
        put_values(out, " ", requirement);
    }
    if (lines.remedy->caution)
        buffer_printf(out, "; with that, %s", lines.remedy->caution);
}
