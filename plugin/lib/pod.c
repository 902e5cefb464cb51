/* The ABI of pods: making one, and asking about its images. */
#include <stdlib.h>

#include "lib/arguments.h"
#include "lib/json/pod_reader.h"
#include "lib/nodeset/node_set.h"
#include "lib/pod_fields.h"

osfilter_status osfilter_pod_parse(const char *json, size_t len, const osfilter_options *options,
                                   osfilter_pod **out, osfilter_error *error)
{
    if (!out)
        return refuse_null(error, "out");
    *out = NULL;
    if (!json)
        return refuse_null(error, "json");
    osfilter_options checked_options;
    osfilter_status status = options_read(&checked_options, options, error);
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
    pod_builder_start(&builder, &pod, &checked_options);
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
    osfilter_options checked_options;
    osfilter_pod_fields checked;
    osfilter_status status = options_read(&checked_options, options, error);
    if (status == OSFILTER_OK)
        status = pod_fields_check(&checked, fields, error);
    if (status != OSFILTER_OK)
        return status;

    osfilter_pod pod;
    struct pod_builder builder;
    pod_builder_start(&builder, &pod, &checked_options);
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
        .doubt_message = image_use_doubt_message(&pod->images, use),
        .is_volume = use->is_volume,
        .skipped = use->skip ? use->skip->cause : "",
    };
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

osfilter_status osfilter_pod_doubtful_image(const osfilter_pod *pod, const osfilter_nodes *nodes,
                                            size_t node, size_t *index)
{
    return find_image(pod, nodes, node, pod_images_find_doubtful, index);
}
