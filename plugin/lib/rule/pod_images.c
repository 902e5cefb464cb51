#include "lib/rule/pod_images.h"

#include "common/bounds.h"
#include "lib/arguments.h"

static void take_from_set(struct pod_images *images, struct image_use *use,
                          const struct image *known)
{
    use->is_looked_for = true;
    if (!known) {
        use->is_missing = true;
    } else if (known->fields.error.len > 0) {
        use->strings[USE_ERROR] = symbol_of(text_from(known->fields.error));
    } else {
        use->strings[USE_BUILT_FOR] = symbol_of(known->built_for);
        use->strings[USE_CAVEAT] = symbol_of(text_from(known->fields.caveat));
        use->is_single_manifest = known->fields.is_single_manifest;
        /* The runtime picks from a volume's index, but nothing in a volume has to run. */
        if (!(use->is_volume && use->is_single_manifest) &&
            buffer_append(&images->variants, known->variants,
                          known->fields.platform_count * sizeof(struct variant)))
            use->variant_count = known->fields.platform_count;
    }
}

void pod_images_add(struct pod_images *images, const osfilter_images *set, struct text user,
                    struct text image, bool is_volume)
{
    struct image_use use = {
        .strings = { [USE_CONTAINER] = symbol_of(user), [USE_IMAGE] = symbol_of(image) },
        .is_volume = is_volume,
        .first_variant = BUFFER_COUNT(&images->variants, struct variant),
    };
    if (pod_images_count(images) >= MAX_POD_IMAGES) {
        use.strings[USE_ERROR] =
            symbol_of(text_of("the pod has more containers than osfilter reads"));
    } else if (memchr(image.data, '\0', image.len)) {
        /* A host would see the name cut short, and fetch another image. */
        use.strings[USE_ERROR] = symbol_of(text_of("its name holds a NUL"));
    } else {
        take_from_set(images, &use, image_set_find(set, image));
    }
    buffer_append(&images->uses, &use, sizeof use);
}

void pod_images_finish(struct pod_images *images)
{
    size_t count = pod_images_count(images);
    images->are_all_read = !images->has_local_image;
    for (size_t i = 0; i < count; i++)
        images->are_all_read &= image_use_is_read(pod_images_at(images, i));

    /* Worked out once, so that filtering costs the same however many images there are. */
    if (!pod_images_matter(images))
        return;
    images->on_usual[USUAL_LINUX] = misfit_of(images, 0, count, system_code(OSFILTER_LINUX), 0);
    for (size_t i = 0; i < SERVER_BUILD_COUNT; i++)
        images->on_usual[i] =
            misfit_of(images, 0, count, system_code(OSFILTER_WINDOWS), server_builds[i]);
}

void pod_images_release(struct pod_images *images)
{
    buffer_free(&images->uses);
    buffer_free(&images->variants);
}

struct misfit misfit_of(const struct pod_images *images, size_t first, size_t end, uint64_t os,
                        windows_version version)
{
    struct misfit misfit = { 0 };
    for (size_t i = first; os && i < end; i++) {
        const struct image_use *use = pod_images_at(images, i);
        if (use->variant_count == 0)
            continue;
        architecture_set fit = 0, fit_on_build = 0;
        for (size_t j = 0; j < use->variant_count; j++) {
            const struct variant *variant = image_use_variant(images, use, j);
            if (variant->os && variant->os != os)
                continue;
            fit |= variant->architectures;
            if (windows_version_fits(variant->version, version))
                fit_on_build |= variant->architectures;
        }
        misfit.os |= fit == 0;
        misfit.architectures |= ALL_ARCHITECTURES ^ fit;
        misfit.architectures_on_build |= ALL_ARCHITECTURES ^ fit_on_build;
    }
    return misfit;
}

size_t pod_images_find_unfit(const struct pod_images *images, const struct platform *node)
{
    size_t found = pod_images_count(images);
    int most_rows = 0;
    for (size_t i = 0; i < pod_images_count(images); i++) {
        /* An image that fails a row fails those after it. */
        struct misfit misfit = misfit_of(images, i, i + 1, node->os.code, node->version);
        int rows = misfit.os + !!(misfit.architectures & node->architecture) +
                   !!(misfit.architectures_on_build & node->architecture);
        if (rows > most_rows) {
            most_rows = rows;
            found = i;
        }
    }
    return found;
}
