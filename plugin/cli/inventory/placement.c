#include "cli/inventory/placement.h"

#include "cli/edit/edit.h"
#include "cli/input/runtime_classes.h"
#include "cli/inventory/findings.h"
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

static void record_images(struct inventory *inventory, const osfilter_pod *pod, size_t unfit,
                          struct placement *placement)
{
    osfilter_image_use use = { sizeof use };
    if (placement->image_rule != NO_RULE &&
        inventory->lib->pod_image(pod, unfit, &use) == OSFILTER_OK)
        placement->unfit_image =
            pool_printf(inventory, "the image %s of %s %s is built for %s", use.image,
                        use.is_volume ? "volume" : "container",
                        use.container[0] ? use.container : "<unnamed>", use.built_for);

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
        record_images(inventory, pod, a->unfit_image, &placement);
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
    options.read_as = workload->is_daemon_set ? OSFILTER_AS_DAEMON_SET_TEMPLATE : 0;
    workload->lacks_runtime_class =
        workload->runtime_class.len > 0 && options.runtime_class_count == 0;

    osfilter_pod *pod = NULL;
    osfilter_assessment assessment = { sizeof assessment };
    osfilter_status status =
        labels.failed ? error_no_memory(error)
                      : memory_note(lib->pod_parse(json.data, json.len, &options, &pod, error));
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
        if (inventory->lib->pod_parse(json.data, json.len, inventory->options, &pod, NULL) !=
            OSFILTER_OK)
            return complain("out of memory");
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
            !assess_again(inventory, workload, pooled_text(inventory, workload->pod)))
            return false;
    }
    return true;
}

bool assess_as_pinned(struct inventory *inventory, struct workload *workload)
{
    struct placement *placement = &workload->placement;
    if (workload->pod.len == 0) {
        placement->schedulable = placement->pin;
        placement->os_rule = NO_RULE;
        return true;
    }
    /* Its images may still rule out a build or an architecture. */
    struct buffer pod = { 0 };
    put_pinned_pod(pooled_text(inventory, workload->pod), system_name(placement->pin), &pod);
    bool is_fine = pod.failed ? complain("out of memory")
                              : assess_again(inventory, workload, buffer_text(&pod));
    buffer_free(&pod);
    return is_fine;
}
