#include "lib/rule/doubt.h"

#include "lib/rule/schedulable.h"

static bool selection_rules_out(const struct selection *selection, const struct variant *variant)
{
    architecture_set selected = 0;
    for (osfilter_systems system = OSFILTER_LINUX; system <= OSFILTER_WINDOWS; system++)
        if (!variant->os || variant->os == system_code(system))
            selected |= schedulable_architectures(selection, system, NULL);
    return selection->names_arch && selected && !(selected & variant->architectures);
}

/* Without the registry, whose name says nothing of one image, and without the digest. */
static struct text path_and_tag(struct text image)
{
    const char *digest = memchr(image.data, '@', image.len);
    const char *end = digest ? digest : image.data + image.len;
    const char *slash = memchr(image.data, '/', (size_t)(end - image.data));
    const size_t first_len = slash ? (size_t)(slash - image.data) : 0;
    bool has_host = memchr(image.data, '.', first_len) || memchr(image.data, ':', first_len);
    const char *start = slash && has_host ? slash : image.data;
    return (struct text){ start, (size_t)(end - start) };
}

/* An architecture that a word of the name spells, and that `believed` does not cover; or absent. */
static struct text other_architecture_in(struct text name, architecture_set believed)
{
    for (size_t start = 0, end = 0; start < name.len; start = ++end) {
        while (end < name.len && ascii_is_alnum(name.data[end]))
            end++;
        /* A bare 386 is more likely a build's number. */
        if (end == start || ascii_is_digit(name.data[start]))
            continue;
        const struct text named =
            architecture_meant((struct text){ name.data + start, end - start });
        if (named.data && !(architectures_running(named) & believed & KNOWN_ARCHITECTURES))
            return named;
    }
    return (struct text){ 0 };
}

static const char *reason_to_doubt_architecture(const osfilter_pod *pod, struct image_use *use,
                                                const struct variant *variant, struct text label)
{
    if (selection_rules_out(&pod->selection, variant))
        return DOUBT_SELECTION;
    const struct text named = other_architecture_in(
        path_and_tag(symbol_text(&use->strings[USE_IMAGE])), variant->architectures);
    use->strings[USE_DOUBT_DETAIL] = symbol_of(named.data ? named : label);
    if (named.data)
        return DOUBT_NAME;
    if (label.data)
        return DOUBT_LABEL;
    return NULL;
}

/* A HostProcess pod runs on any build. A class may give Hyper-V isolation, but most do not. */
static void doubt_build(const osfilter_pod *pod, struct image_use *use, struct variant *variant)
{
    if (pod->platforms && !pod->has_host_process && variant->version) {
        use->doubt = use->doubt ? use->doubt : DOUBT_RUNTIME_CLASS;
        use->build_if_believed = variant->version;
    }
    variant->version = 0;
}

void doubt_single_manifests(osfilter_pod *pod, struct text label)
{
    for (size_t i = 0; i < pod_images_count(&pod->images); i++) {
        struct image_use *use = pod_images_at(&pod->images, i);
        for (size_t j = 0; use->is_single_manifest && j < use->variant_count; j++) {
            struct variant *variant = image_use_variant(&pod->images, use, j);
            use->if_believed |= variant->architectures;
            if (!use->doubt && variant->architectures != ALL_ARCHITECTURES)
                use->doubt = reason_to_doubt_architecture(pod, use, variant, label);
            if (use->doubt)
                variant->architectures = ALL_ARCHITECTURES;
            if (pod->has_host_process || pod->has_runtime_class)
                doubt_build(pod, use, variant);
        }
    }
}

architecture_set doubted_architectures(const struct image_use *use, windows_version build)
{
    if (!use->doubt)
        return 0;
    if (!windows_version_fits(use->build_if_believed, build))
        return ALL_ARCHITECTURES;
    return ALL_ARCHITECTURES ^ use->if_believed;
}
