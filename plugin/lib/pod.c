/* The ABI of pods: making one, and asking about it. */
#include <stdlib.h>

#include "lib/arguments.h"
#include "lib/json/pod_reader.h"
#include "lib/nodeset/node_set.h"
#include "lib/pod_fields.h"
#include "lib/rule/assess.h"
#include "lib/rule/doubt.h"
#include "lib/rule/guess.h"

osfilter_status osfilter_pod_parse(const char *json, size_t len, const osfilter_options *options,
                                   osfilter_pod **out, osfilter_error *error)
{
    if (!out)
        return refuse_null(error, "out");
    *out = NULL;
    if (!json)
        return refuse_null(error, "json");
    struct rule_settings settings;
    osfilter_status status = settings_read(&settings, options, error);
    if (status != OSFILTER_OK)
        return status;

    struct source source;
    struct scanner s;
    struct pod_spans spans;
    source_open(&source, json, len);
    scan_start(&s, &source);
    pod_spans_read(&spans, &s);
    scan_finish(&s);

    osfilter_pod pod;
    struct pod_builder builder;
    pod_builder_start(&builder, &pod, &settings);
    pod_read(&builder, &source, &spans);
    if (source_ok(&source))
        *out = pod_detach(&pod);
    if (!*out) {
        source_fail_memory(&source);
        pod_release(&pod);
    }
    return source_close(&source, error);
}

osfilter_status osfilter_pod_from_fields(const osfilter_pod_fields *fields,
                                         const osfilter_options *options, osfilter_pod **out,
                                         osfilter_error *error)
{
    if (!out)
        return refuse_null(error, "out");
    *out = NULL;
    struct rule_settings settings;
    osfilter_pod_fields checked;
    osfilter_status status = settings_read(&settings, options, error);
    if (status == OSFILTER_OK)
        status = pod_fields_check(&checked, fields, error);
    if (status != OSFILTER_OK)
        return status;

    osfilter_pod pod;
    struct pod_builder builder;
    pod_builder_start(&builder, &pod, &settings);
    if (pod_fields_read(&builder, &checked))
        *out = pod_detach(&pod);
    if (*out)
        return error_clear(error);
    pod_release(&pod);
    return error_no_memory(error);
}

void osfilter_pod_free(osfilter_pod *pod)
{
    if (pod)
        pod_release(pod);
    free(pod);
}

static const char *string_or_null(const struct symbol *symbol)
{
    return symbol_is_set(symbol) ? symbol->data : NULL;
}

static void add_platforms(const osfilter_pod *pod, const struct assessment *a,
                          osfilter_assessment *result)
{
    const struct fit_table left = platforms_left(a, a->pin.system, a->exclusions);
    const size_t doubtful = doubtful_image(pod, a, &left);
    result->has_doubtful_image = doubtful < pod_images_count(&pod->images);
    result->doubtful_image = result->has_doubtful_image ? doubtful : 0;
    result->needs_choice = needs_choice(pod, a, &left);
    result->pin_architecture = architecture_to_pin(pod, a, &left);
    if (!pod->platforms)
        return;
    result->platforms_schedulable = fit_table_platforms(&a->table, pod->platforms, SCHEDULABLE);
    result->platforms_admitted = fit_table_platforms(&a->table, pod->platforms, ADMITTED);
    result->platforms_fitting = fit_table_platforms(&a->table, pod->platforms, FITTING);
    result->platforms_left = fit_table_platforms(&left, pod->platforms, SCHEDULABLE);
}

osfilter_status osfilter_pod_assess(const osfilter_pod *pod, osfilter_assessment *out)
{
    if (!pod || !out || !is_struct_size(out->size))
        return OSFILTER_ERROR_ARGUMENT;

    const struct assessment a = assess(pod);
    const struct guess guess = assessed_guess(pod, &a);
    osfilter_assessment result = {
        .admitted = a.admitted,
        .schedulable = a.schedulable,
        .guessed = guess.system,
        .pin = a.pin.system,
        .selects_os = pod->selection.names_os,
        .linux_ruled_out_by = a.ruled_out_by[OSFILTER_LINUX],
        .windows_ruled_out_by = a.ruled_out_by[OSFILTER_WINDOWS],
        .guess_cause = guess.cause,
        .pin_reason = a.pin.reason.data,
        .finding = os_finding(pod, &a),
        .image_finding = image_finding(pod, &a),
        .left_alone = a.left_alone,
        .other_label = string_or_null(&pod->selection.other_label),
        .contested_label = string_or_null(&pod->selection.contested_label),
        .unknown_os = unknown_os(pod).data,
        .windows_hint = strcmp(guess.cause, CAUSE_WINDOWS_HINT) == 0 ? pod->windows_hint : NULL,
        .has_skip_label = pod->has_skip_label,
        .ruled_out_by_images = a.runs_on & ~a.fits_on,
    };
    result.unfit_image = result.image_finding ? first_unfit_image(pod, &a) : 0;
    _Static_assert(sizeof result.excluded == EXCLUSIONS_TEXT_SIZE, "it is written in place");
    exclusions_format(a.exclusions, result.excluded);
    if (pod->platforms || pod_images_matter(&pod->images))
        add_platforms(pod, &a, &result);
    return fill_sized(out, &result, sizeof result);
}

osfilter_status osfilter_pod_image(const osfilter_pod *pod, size_t index, osfilter_image_use *out)
{
    if (!pod || !out || !is_struct_size(out->size))
        return OSFILTER_ERROR_ARGUMENT;
    if (index >= pod_images_count(&pod->images))
        return OSFILTER_ERROR_NOT_FOUND;

    const struct image_use *use = pod_images_at(&pod->images, index);
    osfilter_image_use result = {
        .is_missing = use->is_missing,
        .container = use->strings[USE_CONTAINER].data,
        .image = use->strings[USE_IMAGE].data,
        .built_for = use->strings[USE_BUILT_FOR].data,
        .error = use->strings[USE_ERROR].data,
        .doubt = use->doubt ? use->doubt : "",
        .doubt_detail = use->strings[USE_DOUBT_DETAIL].data,
        .is_volume = use->is_volume,
    };
    for (size_t i = 0; pod->platforms && i < pod->platforms->count; i++) {
        const struct listed_platform entry = pod->platforms->entries[i];
        const struct misfit misfit =
            misfit_of(&pod->images, index, index + 1, system_code(row_system(entry.row)),
                      row_build(pod->platforms, entry.row));
        if (misfit.architectures_on_build & 1U << entry.architecture)
            result.platforms_unfit |= UINT64_C(1) << i;
        else if (doubted_architectures(use, row_build(pod->platforms, entry.row)) &
                 1U << entry.architecture)
            result.platforms_doubted |= UINT64_C(1) << i;
    }
    return fill_sized(out, &result, sizeof result);
}

static osfilter_status
find_image(const osfilter_pod *pod, const osfilter_nodes *nodes, size_t node,
           size_t (*find)(const struct pod_images *, const struct platform *), size_t *index)
{
    if (!pod || !nodes || !index)
        return OSFILTER_ERROR_ARGUMENT;
    if (node >= node_set_count(nodes))
        return OSFILTER_ERROR_NOT_FOUND;
    size_t found = find(&pod->images, node_set_platform(nodes, node));
    if (found == pod_images_count(&pod->images))
        return OSFILTER_ERROR_NOT_FOUND;
    *index = found;
    return OSFILTER_OK;
}

osfilter_status osfilter_pod_unfit_image(const osfilter_pod *pod, const osfilter_nodes *nodes,
                                         size_t node, size_t *index)
{
    return find_image(pod, nodes, node, pod_images_find_unfit, index);
}

static size_t find_doubtful(const struct pod_images *images, const struct platform *node)
{
    size_t i = 0;
    while (i < pod_images_count(images) &&
           !(doubted_architectures(pod_images_at(images, i), node->version) & node->architecture))
        i++;
    return i;
}

osfilter_status osfilter_pod_doubtful_image(const osfilter_pod *pod, const osfilter_nodes *nodes,
                                            size_t node, size_t *index)
{
    return find_image(pod, nodes, node, find_doubtful, index);
}
