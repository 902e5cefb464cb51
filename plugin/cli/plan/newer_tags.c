#include "cli/plan/newer_tags.h"

#include "cli/registry/side_by_side.h"
#include "cli/util/memory.h"

static bool runs_on_destination(const struct inventory *inventory, struct image_answer *answer)
{
    const struct plugin *lib = inventory->lib;
    const struct text name = text_of("newer");
    osfilter_images *set;
    osfilter_platform_set fitting = 0;
    if (memory_note(lib->images_new(&set, NULL)) == OSFILTER_OK &&
        image_answer_put(answer, name, lib, set))
        lib->images_fitting(set, name.data, name.len, inventory->options->destination, &fitting);
    lib->images_free(set);
    return fitting;
}

static void find_newer_tag(void *context, size_t rank)
{
    const struct plan *plan = context;
    struct registry *registry = plan->inventory->images->registry;
    struct plan_image *image = rebuild_at(plan, rank);
    struct reference reference;
    if (!reference_parse_both(image->name, &reference) && reference_parse(image->name, &reference))
        return;
    reference.digest = (struct digest){ 0 };
    if (!registry_find_later_tag(registry, &reference))
        return;
    struct image_answer answer = { 0 };
    registry_read(registry, &reference, text_of(""), &answer);
    if (runs_on_destination(plan->inventory, &answer))
        buffer_puts(&image->newer_tag, reference.tag);
    buffer_free(&answer.text);
}

bool find_newer_tags(struct plan *plan, size_t count)
{
    return read_side_by_side("tags", 0, count < rebuild_count(plan) ? count : rebuild_count(plan),
                             find_newer_tag, plan);
}
