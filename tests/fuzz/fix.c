/* `check --fix` and `pin`: an edit can be read back and undone, and leaves nothing more to be done. */
#include "cli/edit/edit.h"
#include "cli/input/reader.h"
#include "cli/inventory/collect.h"
#include "cli/inventory/findings.h"
#include "cli/pin/pin.h"
#include "fuzz/input_file.h"

#define LINKED(name) .name = osfilter_##name,

/* False if it cannot all be read. Free the inventory in either case. */
static bool read_manifests(struct text bytes, struct inventory *inventory)
{
    static const struct plugin lib = { PLUGIN_FUNCTIONS(LINKED) };
    static osfilter_options options = { sizeof options, OSFILTER_LINUX };
    static struct cluster_platforms assumed = { &lib, &options };
    require(assumed.list || platforms_parse(&assumed, false, NULL));

    struct input input = input_write(bytes.data, bytes.len);
    *inventory = (struct inventory){ &lib, &options, .platforms = &assumed };
    const struct operands paths = { (char *[]){ input.path }, 1 };
    require(load_rendered(inventory, paths) &&
            collect(inventory, paths, (struct collect_options){ .is_rendered = true }));
    input_remove(&input);
    return inventory->walk.unreadable == 0;
}

static void check_finding(const struct finding *finding, void *context)
{
    (void)context;
    require(finding->message.len > 0);
}

/* Makes the edits that can be made in place, and returns how many selectors are still missing. */
static size_t fix(const struct inventory *inventory, struct text bytes, struct buffer *out,
                  size_t *made)
{
    struct buffer list = { 0 };
    for (size_t i = 0; i < workload_count(inventory); i++) {
        const struct workload *workload = workload_at(inventory, i);
        visit_findings(inventory, workload, check_finding, NULL);
        struct selector_edit edit = { workload->document, workload->spec_offset,
                                      selector_to_fix(workload) };
        if (selector_key_set(edit.selector) && !workload->is_custom)
            buffer_append(&list, &edit, sizeof edit);
    }
    struct selector_edit *edits = BUFFER_ITEMS(&list, struct selector_edit);
    size_t count = BUFFER_COUNT(&list, struct selector_edit);
    if (count > 0)
        edit_selectors(bytes, edits, count, EDIT_IN_PLACE, out);
    *made = 0;
    for (size_t i = 0; i < count; i++)
        *made += !edits[i].obstacle;
    buffer_free(&list);
    return count - *made;
}

static void check_fix(const struct inventory *before, struct text bytes)
{
    struct buffer once = { 0 }, twice = { 0 };
    size_t made, left = fix(before, bytes, &once, &made);
    if (made > 0) {
        struct inventory after;
        require(read_manifests(buffer_text(&once), &after));
        require(workload_count(&after) == workload_count(before));
        require(fix(&after, buffer_text(&once), &twice, &made) == left && made == 0);
        inventory_free(&after);
    } else if (left > 0) {
        require(text_equal(buffer_text(&once), bytes));
    }
    buffer_free(&once);
    buffer_free(&twice);
}

/* Makes the one change to each workload that has a marked pin, or to each that has none. Returns how
 * many could be made; `*lines` is what they added. */
static size_t edit_each(const struct inventory *inventory, struct text bytes,
                        struct selector selector, struct buffer *out, ptrdiff_t *lines)
{
    struct buffer list = { 0 };
    for (size_t i = 0; i < workload_count(inventory); i++) {
        const struct workload *workload = workload_at(inventory, i);
        const struct selector_edit edit = { workload->document, workload->spec_offset, selector };
        if (workload->has_marked_pin == selector.lifts_pin && !workload->is_custom)
            buffer_append(&list, &edit, sizeof edit);
    }
    struct selector_edit *edits = BUFFER_ITEMS(&list, struct selector_edit);
    const size_t count = BUFFER_COUNT(&list, struct selector_edit);
    size_t made = 0;
    if (count > 0)
        edit_selectors(bytes, edits, count, EDIT_IN_PLACE, out);
    for (size_t i = 0; i < count; i++) {
        made += !edits[i].obstacle;
        *lines += edits[i].lines_added;
    }
    buffer_free(&list);
    return made;
}

static size_t marked_count(const struct inventory *inventory)
{
    size_t count = 0;
    for (size_t i = 0; i < workload_count(inventory); i++)
        count += workload_at(inventory, i)->has_marked_pin;
    return count;
}

/* Whatever the form of a marked line, lifting it takes that pin and no workload. */
static size_t lift(const struct inventory *before, struct text bytes, struct buffer *out)
{
    struct inventory after;
    const size_t made =
        edit_each(before, bytes, (struct selector){ .lifts_pin = true }, out, &(ptrdiff_t){ 0 });
    if (made == 0)
        return 0;
    require(read_manifests(buffer_text(out), &after));
    require(workload_count(&after) == workload_count(before));
    require(marked_count(&after) == marked_count(before) - made);
    inventory_free(&after);
    return made;
}

/* Two lines are a new nodeSelector in block style, with its pin. */
static void check_lifting(const struct inventory *before, struct text bytes)
{
    struct buffer pinned = { 0 }, lifted = { 0 };
    ptrdiff_t lines = 0;
    lift(before, bytes, &lifted);
    const struct selector amd64 = { { [SELECTS_ARCH] = text_of("amd64") } };
    const size_t made = edit_each(before, bytes, amd64, &pinned, &lines);
    if (made > 0) {
        struct inventory after;
        lifted.len = 0;
        require(read_manifests(buffer_text(&pinned), &after));
        const size_t undone = lift(&after, buffer_text(&pinned), &lifted);
        if (marked_count(before) == 0 && (size_t)lines == 2 * made)
            require(undone == made && text_equal(buffer_text(&lifted), bytes));
        inventory_free(&after);
    }
    buffer_free(&pinned);
    buffer_free(&lifted);
}

static void check_pin(struct inventory *before)
{
    struct buffer once = { 0 }, twice = { 0 };
    struct inventory after;
    require(pin_files(before, PIN_MANIFESTS, &once) && read_manifests(buffer_text(&once), &after));
    require(pin_files(&after, PIN_MANIFESTS, &twice) &&
            text_equal(buffer_text(&once), buffer_text(&twice)));
    /* Templates under a key that is overridden go when a document is written anew. */
    require(workload_count(&after) <= workload_count(before));
    require((workload_count(&after) > 0) == (workload_count(before) > 0));
    inventory_free(&after);
    buffer_free(&once);
    buffer_free(&twice);
}

/* Its patches are one document. */
static void check_patches(struct text bytes)
{
    struct inventory inventory;
    struct buffer patches = { 0 };
    require(read_manifests(bytes, &inventory));
    require(pin_files(&inventory, PIN_PATCHES, &patches));

    struct reader reader;
    reader_open_text(&reader, "", buffer_text(&patches));
    require(reader_next(&reader) && text_starts_with(reader.document.json, "{\"patches\":["));
    require(!reader_next(&reader) && reader_close(&reader));
    inventory_free(&inventory);
    buffer_free(&patches);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct text bytes = { (const char *)data, size };
    struct inventory inventory;
    if (read_manifests(bytes, &inventory)) {
        check_fix(&inventory, bytes);
        check_lifting(&inventory, bytes);
        check_pin(&inventory);
        check_patches(bytes);
    }
    inventory_free(&inventory);
    return 0;
}
