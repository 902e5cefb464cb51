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
        use->strings[USE_INDEX_DIGEST] = symbol_of(text_from(known->fields.index_digest));
        use->is_single_manifest = known->fields.is_single_manifest;
        /* The runtime picks from a volume's index, but nothing in a volume has to run. */
        if (!(use->is_volume && use->is_single_manifest) &&
            buffer_append(&images->variants, known->variants,
                          known->fields.platform_count * sizeof(struct variant)))
            use->variant_count = known->fields.platform_count;
    }
}

void pod_images_add(struct pod_images *images, const osfilter_images *set, struct text user,
                    struct text image, bool is_volume, const struct skip *skip)
{
    struct image_use use = {
        .strings = { [USE_CONTAINER] = symbol_of(user), [USE_IMAGE] = symbol_of(image) },
        .skip = skip,
        .is_volume = is_volume,
        .first_variant = BUFFER_COUNT(&images->variants, struct variant),
    };
    if (skip) {
        use.strings[USE_ERROR] = symbol_of(text_of(skip->words));
    } else if (pod_images_count(images) >= MAX_POD_IMAGES) {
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
    images->are_all_read = true;
    for (size_t i = 0; i < count; i++)
        images->are_all_read &= image_use_is_read(pod_images_at(images, i));

    /* Worked out once, so that filtering costs the same however many images there are. */
    if (!pod_images_matter(images))
        return;
    images->on_usual[USUAL_LINUX] =
        pod_images_misfit(images, system_code(OSFILTER_LINUX), 0, AS_JUDGED);
    for (size_t i = 0; i < SERVER_BUILD_COUNT; i++)
        images->on_usual[i] =
            pod_images_misfit(images, system_code(OSFILTER_WINDOWS), server_builds[i], AS_JUDGED);
}

void pod_images_release(struct pod_images *images)
{
    buffer_free(&images->uses);
    buffer_free(&images->variants);
    buffer_free(&images->doubt_messages);
}

struct misfit image_misfit(const struct pod_images *images, const struct image_use *use,
                           uint64_t os, windows_version version, enum leniency leniency)
{
    if (!os || use->variant_count == 0)
        return (struct misfit){ 0 };
    const bool waives_architecture =
        use->waives_architecture_from && leniency >= use->waives_architecture_from;
    const bool waives_build = use->waives_build && leniency >= AS_JUDGED;

    architecture_set fit = 0, fit_on_build = 0;
    for (size_t i = 0; i < use->variant_count; i++) {
        const struct variant *variant = image_use_variant(images, use, i);
        if (variant->os && variant->os != os)
            continue;
        const architecture_set nodes = waives_architecture  ? ALL_ARCHITECTURES
                                       : leniency == SURELY ? variant->surely_on
                                                            : variant->architectures;
        fit |= nodes;
        if (waives_build || windows_version_fits(variant->version, version))
            fit_on_build |= nodes;
    }
    return (struct misfit){ fit == 0, ALL_ARCHITECTURES ^ fit, ALL_ARCHITECTURES ^ fit_on_build };
}

struct misfit pod_images_misfit(const struct pod_images *images, uint64_t os,
                                windows_version version, enum leniency leniency)
{
    struct misfit all = { 0 };
    for (size_t i = 0; i < pod_images_count(images); i++) {
        const struct misfit one =
            image_misfit(images, pod_images_at(images, i), os, version, leniency);
        all.os |= one.os;
        all.architectures |= one.architectures;
        all.architectures_on_build |= one.architectures_on_build;
    }
    return all;
}

static struct misfit misfit_at(const struct pod_images *images, size_t index,
                               const struct platform *node, enum leniency leniency)
{
    return image_misfit(images, pod_images_at(images, index), node->os.code, node->version,
                        leniency);
}

size_t pod_images_find_doubtful(const struct pod_images *images, const struct platform *node)
{
    size_t i = 0;
    while (i < pod_images_count(images) &&
           (misfit_covers(misfit_at(images, i, node, POSSIBLY), node) ||
            !misfit_covers(misfit_at(images, i, node, SURELY), node)))
        i++;
    return i;
}

size_t pod_images_find_unfit(const struct pod_images *images, const struct platform *node)
{
    size_t found = pod_images_count(images);
    int most_rows = 0;
    for (size_t i = 0; i < pod_images_count(images); i++) {
        /* An image that fails a row fails those after it. */
        struct misfit misfit = misfit_at(images, i, node, AS_JUDGED);
        int rows =
            misfit.os + !!(misfit.architectures & node->architecture) + misfit_covers(misfit, node);
        if (rows > most_rows) {
            most_rows = rows;
            found = i;
        }
    }
    return found;
}
