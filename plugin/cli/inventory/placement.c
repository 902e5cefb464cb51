#include "cli/inventory/placement.h"

#include "cli/edit/edit.h"
#include "cli/input/runtime_classes.h"
#include "cli/inventory/namespaces.h"
#include "cli/util/memory.h"
#include "cli/util/terminal.h"

static struct pooled pool_string(struct inventory *inventory, const char *string)
{
    return string ? pool_add(inventory, text_of(string)) : (struct pooled){ 0 };
}

static enum rule rule_of(const char *finding)
{
    return finding ? rule_named(text_of(finding)) : NO_RULE;
}

static void put_image(struct buffer *out, const osfilter_image_use *use)
{
    buffer_printf(out, "the image %s of %s %s ", use->image,
                  use->is_volume ? "volume" : "container",
                  use->container[0] ? use->container : "<unnamed>");
}

/* The one that the library names and, with a list, each that fails on another platform. */
static struct pooled name_unfit_images(struct inventory *inventory, const osfilter_pod *pod,
                                       const osfilter_assessment *a)
{
    const size_t start = inventory->pool.len;
    osfilter_platform_set unexplained = a->platforms_admitted;
    osfilter_image_use use = { sizeof use };
    for (size_t i = 0; inventory->lib->pod_image(pod, i, &use) == OSFILTER_OK; i++) {
        if (i != a->unfit_image && !(use.platforms_unfit & unexplained))
            continue;
        unexplained &= ~use.platforms_unfit;
        buffer_puts(&inventory->pool, inventory->pool.len > start ? ", and " : "");
        put_image(&inventory->pool, &use);
        pool_printf(inventory, "is built for %s", use.built_for);
    }
    return pooled_since(inventory, start);
}

static void record_doubt(struct inventory *inventory, const osfilter_pod *pod, size_t index,
                         struct placement *placement)
{
    const size_t start = inventory->pool.len;
    osfilter_image_use use = { sizeof use };
    inventory->lib->pod_image(pod, index, &use);
    put_image(&inventory->pool, &use);
    put_doubt(&inventory->pool, &use);
    placement->doubt = pooled_since(inventory, start);
    placement->platforms_doubted =
        use.platforms_doubted & placement->platforms_fitting & placement->platforms_left;
}

static void record_images(struct inventory *inventory, const osfilter_pod *pod,
                          const osfilter_assessment *a, struct placement *placement)
{
    if (a->image_finding)
        placement->unfit_images = name_unfit_images(inventory, pod, a);
    if (a->has_doubtful_image)
        record_doubt(inventory, pod, a->doubtful_image, placement);

    osfilter_image_use use = { sizeof use };
    size_t start = inventory->pool.len;
    for (size_t i = 0; inventory->lib->pod_image(pod, i, &use) == OSFILTER_OK; i++)
        if (use.error[0])
            pool_printf(inventory, "cannot read the image %s, so it is not judged: %s%c", use.image,
                        use.error, '\0');
    placement->unread_images = pooled_since(inventory, start);
}

static struct placement placement_of(struct inventory *inventory, const osfilter_pod *pod,
                                     const osfilter_assessment *a)
{
    struct placement placement = {
        .admitted = a->admitted,
        .schedulable = a->schedulable,
        .guessed = a->guessed,
        .pin = a->pin,
        .ruled_out_by_images = a->ruled_out_by_images,
        .os_rule = rule_of(a->finding),
        .image_rule = rule_of(a->image_finding),
        .doubt_rule = a->has_doubtful_image ? RULE_IMAGE_DOUBTFUL : NO_RULE,
        .platforms_schedulable = a->platforms_schedulable,
        .platforms_admitted = a->platforms_admitted,
        .platforms_fitting = a->platforms_fitting,
        .platforms_left = a->platforms_left,
        .pin_architecture = a->pin_architecture,
        .needs_choice = a->needs_choice,
        .seeks_virtual_node = a->left_alone && strcmp(a->left_alone, "virtual-node") == 0,
        .has_skip_label = a->has_skip_label,
        .linux_ruled_out_by = a->linux_ruled_out_by,
        .windows_ruled_out_by = a->windows_ruled_out_by,
        .guess_cause = a->guess_cause,
        .windows_hint = a->windows_hint,
    };
    placement.other_label = pool_string(inventory, a->other_label);
    placement.contested_label = pool_string(inventory, a->contested_label);
    placement.unknown_os = pool_string(inventory, a->unknown_os);
    placement.excluded = pool_string(inventory, a->excluded);
    if (inventory->images)
        record_images(inventory, pod, a, &placement);
    return placement;
}

bool assess_workload(struct inventory *inventory, struct workload *workload, struct text json,
                     osfilter_error *error)
{
    const struct plugin *lib = inventory->lib;
    struct buffer labels = { 0 };
    osfilter_runtime_class class;
    osfilter_options options = *inventory->options;
    options.runtime_classes = &class;
    options.runtime_class_count =
        runtime_classes_find(inventory->runtime_classes,
                             pooled_text(inventory, workload->runtime_class), &labels, &class);
    const struct text selector = namespace_selector_of(inventory, workload).selector;
    options.namespace_selector = (osfilter_text){ selector.data, selector.len };
    options.read_as = workload->is_daemon_set ? OSFILTER_AS_DAEMON_SET_TEMPLATE : 0;
    workload->lacks_runtime_class =
        workload->runtime_class.len > 0 && options.runtime_class_count == 0;

    osfilter_pod *pod = NULL;
    osfilter_assessment assessment = { sizeof assessment };
    osfilter_status status =
        memory_note(lib->pod_parse(json.data, json.len, &options, &pod, error));
    buffer_free(&labels);
    if (status != OSFILTER_OK)
        return false;
    status = lib->pod_assess(pod, &assessment);
    if (status == OSFILTER_OK)
        workload->placement = placement_of(inventory, pod, &assessment);
    else
        error_set(error, status, "%s", lib->status_message(status));
    lib->pod_free(pod);
    return status == OSFILTER_OK;
}

static bool assess_again(struct inventory *inventory, struct workload *workload, struct text pod)
{
    osfilter_error error;
    return assess_workload(inventory, workload, pod, &error) ||
           complain("%s:%zu: %s", workload->file->input->path, workload->line, error.message);
}

/* Not those of an owned workload, such as an old ReplicaSet, which is never reported. */
static bool fetch_images(const struct inventory *inventory)
{
    for (size_t i = 0; i < workload_count(inventory); i++) {
        const struct workload *workload = workload_at(inventory, i);
        struct text json = pooled_text(inventory, workload->pod);
        osfilter_pod *pod;
        if (workload->is_owned)
            continue;
        if (memory_note(inventory->lib->pod_parse(json.data, json.len, inventory->options, &pod,
                                                  NULL)) != OSFILTER_OK)
            return false;
        image_batch_add_missing(inventory->images, pod);
        inventory->lib->pod_free(pod);
    }
    return image_batch_fetch(inventory->images);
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

bool assess_as_pinned(struct inventory *inventory, struct workload *workload,
                      struct selector selector)
{
    struct buffer pod = { 0 };
    put_pinned_pod(pooled_text(inventory, workload->pod), selector, &pod);
    bool is_fine = assess_again(inventory, workload, buffer_text(&pod));
    buffer_free(&pod);
    workload->shape.has_selector = true;
    workload->shape.selected_keys |= (unsigned char)selector_key_set(selector);
    return is_fine;
}
