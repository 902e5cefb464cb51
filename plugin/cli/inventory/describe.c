#include "cli/inventory/describe.h"

#include "cli/inventory/findings.h"
#include "cli/util/terminal.h"
#include "cli/util/tree.h"

struct text embedded_path(const struct inventory *inventory, const struct workload *workload)
{
    struct text path = pooled_text(inventory, workload->pod_path);
    bool is_embedded = workload->is_custom && path.len > 0 && !text_is(path, "spec.template.");
    return (struct text){ path.data, is_embedded ? path.len - 1 : 0 };
}

void put_workload_name(struct buffer *out, const struct inventory *inventory,
                       const struct workload *workload)
{
    const struct identity *self = &workload->self;
    put_printable(out,
                  self->kind.len > 0 ? pooled_text(inventory, self->kind) : text_of("workload"));
    buffer_putc(out, ' ');
    if (workload->namespace.len > 0) {
        put_printable(out, pooled_text(inventory, workload->namespace));
        buffer_putc(out, '/');
    }
    put_printable(out,
                  self->name.len > 0 ? pooled_text(inventory, self->name) : text_of("<unnamed>"));
    struct text path = embedded_path(inventory, workload);
    if (path.len > 0) {
        buffer_puts(out, " at ");
        put_printable(out, path);
    }
    /* Where the template is the place, it needs no second mention. */
    if (workload->origin.len > 0 &&
        (!workload->render ||
         strcmp(name_in_path(workload->file->input->path), "Chart.yaml") == 0)) {
        buffer_puts(out, " (from ");
        put_printable(out, pooled_text(inventory, workload->origin));
        buffer_putc(out, ')');
    }
}

void put_listed_name(struct buffer *out, struct text name, size_t index, size_t count)
{
    enum {
        MOST_NAMES = 6
    };

    if (index < MOST_NAMES || count == MOST_NAMES + 1) {
        buffer_puts(out, index == 0 ? "" : index + 1 == count ? " and " : ", ");
        put_printable(out, name);
    } else if (index == MOST_NAMES) {
        buffer_printf(out, " and %zu more", count - index);
    }
}

/* Returns whether there are any. */
static bool put_built(struct buffer *out, const struct inventory *inventory, enum renderer renderer)
{
    struct buffer names = { 0 };
    for (size_t i = 0; i < render_count(&inventory->renders); i++) {
        const struct render *render = render_at(&inventory->renders, i);
        if (render->recipe->renderer == renderer && render->purpose >= FOR_GIVEN_FILES &&
            !render->hindrance)
            buffer_append(&names, &(struct text[]){ tree_text(render->name) }, sizeof(struct text));
    }
    const size_t count = BUFFER_COUNT(&names, struct text);
    out->len = 0;
    buffer_puts(out, renderer == HELM ? "Rendered with default values, which yours may override: "
                                      : "Built with kustomize: ");
    for (size_t i = 0; i < count; i++)
        put_listed_name(out, BUFFER_ITEMS(&names, struct text)[i], i, count);
    buffer_free(&names);
    return count > 0;
}

static bool is_any_architecture_withheld(const struct inventory *inventory)
{
    for (size_t i = 0; i < workload_count(inventory); i++) {
        const struct workload *workload = workload_at(inventory, i);
        if (!workload->is_owned && has_placement_finding(workload) &&
            selector_of(workload->placement.assessment->remedy).values[SELECTS_ARCH].data &&
            !selector_to_fix(workload).values[SELECTS_ARCH].data)
            return true;
    }
    return false;
}

static bool is_any_image_skipped(const struct inventory *inventory)
{
    bool is_any = false;
    for (size_t i = 0; i < workload_count(inventory); i++)
        is_any |= !workload_at(inventory, i)->is_owned &&
                  workload_at(inventory, i)->placement.has_skipped_image;
    return is_any;
}

void tell_what_was_built(const struct inventory *inventory, void (*tell)(const char *, void *),
                         void *context)
{
    struct buffer built = { 0 };
    for (enum renderer renderer = 0; renderer < RENDERERS; renderer++)
        if (put_built(&built, inventory, renderer))
            tell(buffer_string(&built), context);
    buffer_free(&built);
}

void tell_cautions(const struct inventory *inventory, void (*tell)(const char *, void *),
                   void *context)
{
    tell_what_was_built(inventory, tell, context);
    if (inventory->platforms->is_assumed) {
        struct buffer line = { 0 };
        put_assumption(&line, inventory->platforms);
        buffer_puts(&line, ", or in .osfilter.yaml.");
        tell(buffer_string(&line), context);
        buffer_free(&line);
        if (inventory->images && is_any_architecture_withheld(inventory))
            tell("--fix and pin write an architecture only for platforms that are given.", context);
    }
    if (is_any_image_skipped(inventory))
        tell("Some images were skipped, so where they run was not judged.", context);
    if (!inventory->images && inventory->lib->platforms_name(inventory->platforms->list, 1, NULL))
        tell("With --images=false, what the images are built for was not judged.", context);
}

void tell_on_stderr(const char *sentence, void *unused)
{
    (void)unused;
    inform("%s", sentence);
}

void inform_of_cautions(const struct inventory *inventory)
{
    tell_cautions(inventory, tell_on_stderr, NULL);
}
