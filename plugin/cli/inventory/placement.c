#include "cli/inventory/placement.h"

#include "cli/edit/edit.h"
#include "cli/input/runtime_classes.h"
#include "cli/inventory/kept_assessments.h"
#include "cli/inventory/namespaces.h"
#include "cli/inventory/weights.h"
#include "cli/util/memory.h"
#include "cli/util/terminal.h"
#include "cli/util/tree.h"

static void note_unread_images(struct inventory *inventory, const osfilter_pod *pod,
                               struct placement *out)
{
    const size_t start = inventory->pool.len;
    osfilter_image_use use = { sizeof use };
    for (size_t i = 0; inventory->lib->pod_image(pod, i, &use) == OSFILTER_OK; i++) {
        out->has_skipped_image |= use.skipped[0] != '\0';
        if (use.skipped[0])
            pool_printf(inventory, "the image %s is not judged, as %s%c", use.image, use.error,
                        '\0');
        else if (use.error[0])
            pool_printf(inventory, "cannot read the image %s, so it is not judged: %s%c", use.image,
                        use.error, '\0');
    }
    out->unread_images = pooled_since(inventory, start);
}

static struct pooled list_images(struct inventory *inventory, const osfilter_pod *pod)
{
    const size_t start = inventory->pool.len;
    osfilter_image_use use = { sizeof use };
    for (size_t i = 0; inventory->lib->pod_image(pod, i, &use) == OSFILTER_OK; i++) {
        const struct listed_image image = listed_image_of(&use);
        pool_printf(inventory, "%s%c", use.is_volume ? "v" : "", '\0');
        for (size_t j = 0; j < LISTED_STRINGS; j++)
            buffer_append(&inventory->pool, image.strings[j].data, image.strings[j].len + 1);
    }
    return pooled_since(inventory, start);
}

struct listed_image take_listed_image(struct text *list)
{
    struct listed_image image = { take_listed(list).len > 0 };
    for (size_t i = 0; i < LISTED_STRINGS; i++)
        image.strings[i] = take_listed(list);
    return image;
}

static struct pooled list_missing_images(struct inventory *inventory, const osfilter_pod *pod)
{
    const size_t start = inventory->pool.len;
    osfilter_image_use use = { sizeof use };
    for (size_t i = 0; inventory->lib->pod_image(pod, i, &use) == OSFILTER_OK; i++)
        if (use.is_missing)
            buffer_append(&inventory->pool, use.image, strlen(use.image) + 1);
    return pooled_since(inventory, start);
}

static void note_images(struct inventory *inventory, const osfilter_pod *pod, struct placement *out)
{
    if (inventory->images && !inventory->has_fetched_images) {
        out->missing_images = list_missing_images(inventory, pod);
        return;
    }
    if (inventory->images)
        note_unread_images(inventory, pod, out);
    if (inventory->lists_images)
        out->images = list_images(inventory, pod);
}

static struct pooled copy_messages(struct inventory *inventory,
                                   const osfilter_assessment *assessment)
{
    const size_t start = inventory->pool.len;
    for (size_t i = 0; i < assessment->finding_count; i++) {
        const char *message = assessment->findings[i]->message;
        buffer_append(&inventory->pool, message, strlen(message) + 1);
    }
    return pooled_since(inventory, start);
}

static bool assess_pod(struct inventory *inventory, struct workload *workload,
                       const osfilter_pod *pod, osfilter_error *error)
{
    osfilter_text ignored[MOST_RULES];
    osfilter_context context = { sizeof context, workload->has_marked_pin, .ignored_rules = ignored,
                                 .pod_path =
                                     text_to_abi(pooled_text(inventory, workload->pod_path)) };
    context.seen_running = platform_running(inventory, workload);
    for (rule_set left = inventory->ignored_rules | workload->ignored_rules; left; left &= left - 1)
        ignored[context.ignored_rule_count++] =
            text_to_abi(text_of(rule_at(inventory->lib, (size_t)__builtin_ctzll(left))->name));

    osfilter_assessment *assessment;
    if (memory_note(inventory->lib->pod_assess(pod, &context, &assessment, error)) != OSFILTER_OK)
        return false;
    struct placement placement = { .messages = copy_messages(inventory, assessment) };
    note_images(inventory, pod, &placement);
    placement.assessment = assessments_keep(&inventory->assessments, inventory->lib, assessment);
    if (placement.assessment)
        workload->placement = placement;
    return placement.assessment || error_no_memory(error) == OSFILTER_OK;
}

static osfilter_options options_for(const struct inventory *inventory,
                                    const struct workload *workload)
{
    osfilter_options options = *inventory->options;
    options.is_manifest = true;
    options.has_skip_label = workload->has_skip_label;
    options.read_as = workload->is_daemon_set ? OSFILTER_AS_DAEMON_SET_TEMPLATE
                      : workload->is_live_pod ? OSFILTER_AS_UNBOUND
                                              : 0;
    return options;
}

bool assess_workload(struct inventory *inventory, struct workload *workload, struct text json,
                     osfilter_error *error)
{
    const struct plugin *lib = inventory->lib;
    struct buffer labels = { 0 };
    osfilter_runtime_class class;
    osfilter_options options = options_for(inventory, workload);
    options.runtime_classes = &class;
    /* Overlays for different clusters may each have their own. */
    const struct text class_name = pooled_text(inventory, workload->runtime_class);
    const json_t *own = workload->render ? workload->render->runtime_classes : NULL;
    options.runtime_class_count =
        runtime_classes_find(own && tree_get(own, class_name) ? own : inventory->runtime_classes,
                             class_name, &labels, &class);
    const struct text selector = namespace_selector_of(inventory, workload).selector;
    options.namespace_selector = (osfilter_text){ selector.data, selector.len };
    workload->lacks_runtime_class =
        workload->runtime_class.len > 0 && options.runtime_class_count == 0;

    osfilter_pod *pod = NULL;
    const bool is_assessed =
        memory_note(lib->pod_parse(json.data, json.len, &options, &pod, error)) == OSFILTER_OK &&
        assess_pod(inventory, workload, pod, error);
    buffer_free(&labels);
    lib->pod_free(pod);
    return is_assessed;
}

static bool assess_again(struct inventory *inventory, struct workload *workload, struct text pod)
{
    osfilter_error error;
    return assess_workload(inventory, workload, pod, &error) ||
           complain("%s:%zu: %s", workload->file->input->path, workload->line, error.message);
}

/* Its fields leave it out of a plan, whatever its images are. A guess would yield to those. */
static bool is_surely_left_out(const struct inventory *inventory, const struct workload *workload)
{
    const osfilter_move *move = workload->placement.assessment->to_destination;
    return move && !inventory->options->default_os && strcmp(move->state, "left-out") == 0;
}

/* Not those of an owned workload, such as an old ReplicaSet, which is never reported. */
static void add_images(const struct inventory *inventory, bool of_witnesses)
{
    for (size_t i = 0; i < workload_count(inventory); i++) {
        const struct workload *workload = workload_at(inventory, i);
        struct text names = pooled_text(inventory, workload->placement.missing_images);
        if (workload->is_owned || workload->is_witness != of_witnesses ||
            is_surely_left_out(inventory, workload))
            continue;
        while (names.len > 0)
            image_batch_add_of_pod(inventory->images, take_listed(&names));
    }
}

/* An image that only a witness has may be a stand-in, so to lack it is no failure of the run. */
static bool fetch_images(struct inventory *inventory)
{
    add_images(inventory, false);
    if (!image_batch_fetch(inventory->images))
        return false;
    add_images(inventory, true);
    inventory->has_fetched_images = image_batch_fetch_unlisted(inventory->images);
    return inventory->has_fetched_images;
}

bool assess_kept_pods(struct inventory *inventory)
{
    if (inventory->images && !fetch_images(inventory))
        return false;
    for (size_t i = 0; i < workload_count(inventory); i++) {
        struct workload *workload = workload_at(inventory, i);
        if (workload->pod.len > 0 && !workload->is_owned &&
            (awaits_other_input(inventory, workload) ||
             json_object_size(inventory->namespaces) > 0) &&
            !assess_again(inventory, workload, pooled_text(inventory, workload->pod)))
            return false;
    }
    return true;
}

bool assess_as_mended(struct inventory *inventory, struct workload *workload,
                      const osfilter_remedy *written)
{
    struct buffer pod = { 0 };
    workload->shape.has_selector =
        put_mended_pod(pooled_text(inventory, workload->pod), selector_of(written), &pod);
    workload->caution = written->caution;
    bool is_fine = assess_again(inventory, workload, buffer_text(&pod));
    buffer_free(&pod);
    return is_fine;
}
