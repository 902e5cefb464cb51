#include "cli/check/print.h"
#include "cli/input/reader.h"
#include "cli/inventory/describe.h"
#include "cli/inventory/other_kinds.h"
#include "cli/util/terminal.h"

#define BOLD "\033[1m"
#define RED "\033[1;31m"
#define YELLOW "\033[1;33m"
#define CYAN "\033[1;36m"
#define PLAIN "\033[0m"

#define HELM_ADVICE "A template is judged only with its chart: give the chart's folder."
#define KUSTOMIZE_ADVICE "A patch is judged only with its kustomization: give that folder."

struct page {
    struct buffer out;
    bool has_colour;
    bool has_places;
    bool has_findings;
};

static void set_colour(struct page *page, const char *colour)
{
    if (page->has_colour)
        buffer_puts(&page->out, colour);
}

/* As a compiler words it, so that editors can jump to the line. */
static void put_finding(const struct report_item *item, void *context)
{
    const struct finding *finding = item->finding;
    struct page *page = context;
    struct buffer *out = &page->out;
    bool is_note = finding->rule == NO_RULE;
    buffer_puts(out, page->has_findings ? "" : "\n");
    page->has_findings = true;

    set_colour(page, BOLD);
    if (page->has_places) {
        put_printable(out, text_of(file_label(item->file->input->path)));
        buffer_printf(out, ":%zu: ", item->line);
    }
    set_colour(page, is_note ? CYAN : finding->is_error ? RED : YELLOW);
    buffer_puts(out, is_note ? "note" : severity_name(finding->is_error));
    set_colour(page, PLAIN);
    buffer_puts(out, ": ");
    put_item_name(out, item);
    buffer_puts(out, ": ");
    put_printable(out, finding->message);
    if (!is_note) {
        buffer_puts(out, " [");
        buffer_puts(out, finding->rule->name);
        buffer_putc(out, ']');
    }
    buffer_putc(out, '\n');
    if (!finding->has_lines_below)
        put_selector_lines(out, finding->lines, page->has_colour);
    if (item->advice.len > 0) {
        buffer_puts(out, "  ");
        put_printable(out, item->advice);
        buffer_putc(out, '\n');
    }
    print_part(out);
}

static size_t unread_image_count(const struct inventory *inventory)
{
    return inventory->images ? inventory->images->unread_count : 0;
}

static void put_caution(const char *caution, void *out)
{
    buffer_printf(out, "%s\n", caution);
}

static void put_answer(const struct inventory *inventory, struct buffer *out)
{
    struct totals totals = count_findings(inventory);
    put_count(out, totals.workloads, "workload checked: ", "workloads checked: ");
    put_count(out, totals.errors, "error, ", "errors, ");
    put_count(out, totals.warnings, "warning", "warnings");
    if (totals.fixed > 0)
        buffer_printf(out, ", %zu fixed", totals.fixed);
    if (unread_image_count(inventory) > 0) {
        buffer_puts(out, ", ");
        put_count(out, unread_image_count(inventory), "image not read", "images not read");
    }
    if (totals.unrendered > 0)
        buffer_printf(out, ", %zu not rendered", totals.unrendered);
    if (inventory->walk.unreadable > 0)
        buffer_puts(out, "; incomplete, as part of the input cannot be read");
}

void tell_answer(const struct inventory *inventory)
{
    struct buffer answer = { 0 };
    put_answer(inventory, &answer);
    inform("%s", buffer_string(&answer));
    buffer_free(&answer);
}

static void put_what_was_left_aside(const struct inventory *inventory, struct buffer *out)
{
    const size_t start = out->len;
    struct skipped skipped[SKIPPED_KINDS];
    list_skipped(inventory, skipped);
    const char *lead = "Passed over: ";
    for (size_t i = 0; i < SKIPPED_KINDS; i++) {
        const size_t count = skipped[i].count - skipped[i].read;
        if (count == 0)
            continue;
        buffer_puts(out, lead);
        put_count(out, count, skipped[i].one, skipped[i].many);
        lead = "; ";
    }
    buffer_puts(out, out->len > start ? ".\n" : "");
    put_other_kinds(inventory, out);
    tell_cautions(inventory, put_caution, out);
    if (inventory->templates > 0)
        buffer_puts(out, HELM_ADVICE "\n");
    if (inventory->patches > 0)
        buffer_puts(out, KUSTOMIZE_ADVICE "\n");
}

void tell_what_was_not_judged(const struct inventory *inventory)
{
    if (unread_image_count(inventory) > 0)
        inform("%zu image(s) could not be read, and were not judged",
               unread_image_count(inventory));
    tell_of_pod_makers(inventory);
    inform_of_cautions(inventory);
    if (inventory->templates > 0)
        inform("Helm templates were passed over. " HELM_ADVICE);
    if (inventory->patches > 0)
        inform("Patches, or fragments with no image, were passed over. " KUSTOMIZE_ADVICE);
}

bool print_check_text(const struct inventory *inventory, bool has_places)
{
    struct page page = { .has_colour = wants_colour(), .has_places = has_places };
    struct buffer rest = { 0 };
    put_answer(inventory, &page.out);
    buffer_puts(&page.out, ".\n");
    visit_report(inventory, put_finding, &page);
    put_what_was_left_aside(inventory, &rest);
    buffer_printf(&page.out, "%s%.*s", page.has_findings && rest.len > 0 ? "\n" : "",
                  TEXT_ARGS(buffer_text(&rest)));
    buffer_free(&rest);
    return print_buffer(&page.out);
}
