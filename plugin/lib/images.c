/* The ABI of image sets. */
#include <stdlib.h>

#include "lib/arguments.h"
#include "lib/json/image_reader.h"
#include "lib/rule/fit_table.h"

osfilter_status osfilter_images_new(osfilter_images **out, osfilter_error *error)
{
    if (!out)
        return refuse_null(error, "out");
    *out = calloc(1, sizeof **out);
    return *out ? error_clear(error) : error_no_memory(error);
}

void osfilter_images_free(osfilter_images *images)
{
    if (images)
        image_set_release(images);
    free(images);
}

osfilter_status osfilter_images_put(osfilter_images *images, const char *name, size_t name_len,
                                    const char *json, size_t len, osfilter_error *error)
{
    osfilter_image_fields fields = { sizeof fields, .name = { name, name_len } };
    if (!images || !json || !is_text(fields.name))
        return refuse_null(error, !images ? "images" : !json ? "json" : "name");

    struct source source;
    struct buffer platforms = { 0 };
    source_open(&source, json, len);
    fields.is_single_manifest = image_read(&source, &platforms);
    fields.platforms = BUFFER_ITEMS(&platforms, osfilter_image_platform);
    fields.platform_count = BUFFER_COUNT(&platforms, osfilter_image_platform);
    if (source_ok(&source))
        image_set_put(images, &fields, &source.error);
    buffer_free(&platforms);
    return source_close(&source, error);
}

static bool is_platform(const osfilter_image_platform *platform)
{
    return is_text(platform->os) && is_text(platform->architecture) && is_text(platform->variant) &&
           is_text(platform->os_version);
}

osfilter_status osfilter_images_put_fields(osfilter_images *images,
                                           const osfilter_image_fields *fields,
                                           osfilter_error *error)
{
    if (!images || !fields)
        return refuse_null(error, images ? "fields" : "images");
    osfilter_image_fields copy;
    osfilter_status status = copy_sized(&copy, sizeof copy, fields, "fields", error);
    if (status != OSFILTER_OK)
        return status;

    if (!is_text(copy.name) || !is_text(copy.error) || !is_text(copy.caveat) ||
        !is_text(copy.index_digest))
        return refuse_null(error, "a string in fields");
    for (size_t i = 0; i < copy.platform_count; i++)
        if (!copy.platforms || !is_platform(&copy.platforms[i]))
            return refuse_null(error, "a platform in fields.platforms");
    return image_set_put(images, &copy, error);
}

osfilter_status osfilter_images_get(const osfilter_images *images, const char *name, size_t len,
                                    osfilter_image_fields *out)
{
    if (!images || !is_text((osfilter_text){ name, len }) || !out || !is_struct_size(out->size))
        return OSFILTER_ERROR_ARGUMENT;
    const struct image *image = image_set_find(images, (struct text){ name, len });
    return image ? fill_sized(out, &image->fields, sizeof image->fields) : OSFILTER_ERROR_NOT_FOUND;
}

osfilter_status osfilter_images_fitting(const osfilter_images *images, const char *name, size_t len,
                                        const osfilter_platforms *platforms,
                                        osfilter_platform_set *out)
{
    if (out)
        *out = 0;
    if (!images || !is_text((osfilter_text){ name, len }) || !platforms || !out)
        return OSFILTER_ERROR_ARGUMENT;
    const struct image *image = image_set_find(images, (struct text){ name, len });
    if (!image)
        return OSFILTER_ERROR_NOT_FOUND;

    /* As a pod would hold it that says nothing against it. */
    const struct pod_images alone = { .variants = { (char *)image->variants } };
    const struct image_use use = {
        .variant_count = image->fields.error.len > 0 ? 0 : image->fields.platform_count,
    };
    *out = platforms_proven_for(&alone, &use, &platforms->list);
    return OSFILTER_OK;
}
