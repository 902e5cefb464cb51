#include "lib/rule/doubt.h"

#include "common/image_name.h"
#include "lib/rule/schedulable.h"

/* The first doubt is the one that is told. `format` follows what the image is built for. */
PRINTF_LIKE(4, 5)
static void raise_doubt(struct pod_images *images, struct image_use *use, const char *doubt,
                        const char *format, ...)
{
    if (use->doubt)
        return;
    struct buffer *out = &images->doubt_messages;
    images->has_doubt = true;
    use->doubt = doubt;
    use->doubt_message = out->len;
    const struct text built_for = symbol_text(&use->strings[USE_BUILT_FOR]);
    buffer_puts(out, use->is_single_manifest ? "says " : "is built for ");
    buffer_append(out, built_for.data, built_for.len);
    va_list args;
    va_start(args, format);
    buffer_vprintf(out, format, args);
    va_end(args);
    buffer_putc(out, '\0');
}

/* ---- A single manifest's architecture -------------------------------------------------------- */

static bool selection_rules_out(const struct selection *selection, const struct variant *variant)
{
    architecture_set selected = 0;
    for (osfilter_systems system = OSFILTER_LINUX; system <= OSFILTER_WINDOWS; system++)
        if (!variant->os || variant->os == system_code(system))
            selected |= schedulable_architectures(selection, system, NULL);
    return selection->names_arch && selected && !(selected & variant->architectures);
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

/* The registry's name says nothing of one image. */
static struct text other_architecture_named(const struct image_use *use, architecture_set believed)
{
    const struct image_name name = image_name_split(symbol_text(&use->strings[USE_IMAGE]));
    const struct text in_path = other_architecture_in(name.path, believed);
    return in_path.data ? in_path : other_architecture_in(name.tag, believed);
}

static bool is_listed_only_through_nodes(const struct platform_list *list,
                                         const struct variant *variant)
{
    architecture_set through_nodes = 0;
    for (osfilter_systems system = OSFILTER_LINUX; list && system <= OSFILTER_WINDOWS; system++)
        if (!variant->os || variant->os == system_code(system))
            through_nodes |= list->only_through_nodes[system];
    return through_nodes & variant->surely_on;
}

/* Returns the least leniency that waives it, or 0. */
static enum leniency doubt_architecture(osfilter_pod *pod, struct image_use *use,
                                        const struct variant *variant, struct text label,
                                        bool is_trusted)
{
    struct pod_images *images = &pod->images;
    const struct text named = other_architecture_named(use, variant->architectures);
    if (selection_rules_out(&pod->selection, variant))
        raise_doubt(
            images, use, "selection",
            ", but the pod selects another architecture (rebuild it for that one, or select "
            "its own)");
    else if (named.data)
        raise_doubt(images, use, "name",
                    ", but its name says %s (rebuild it for the platform that it is meant for)",
                    named.data);
    if (use->doubt) {
        images->has_lasting_doubt = use->has_lasting_doubt = true;
        return AS_JUDGED;
    }

    if (is_trusted)
        return 0;
    if (label.data) {
        raise_doubt(
            images, use, "label",
            ", but the pod selects on %.*s, which may stand for another architecture (if it "
            "does not, give --neutral-label %.*s or --trust-single-manifests)",
            TEXT_ARGS(label), TEXT_ARGS(label));
        return AS_JUDGED;
    }
    if (!is_listed_only_through_nodes(pod->platforms, variant))
        return 0;
    raise_doubt(
        images, use, "nodes",
        ", which is sometimes false, and no Node that the pod may use surely runs all of its "
        "images (if it is true, name it in --platforms, or give --trust-single-manifests)");
    return POSSIBLY;
}

/* ---- The rest -------------------------------------------------------------------------------- */

/* A HostProcess pod runs on any build. A class may give Hyper-V isolation, but most do not. */
static void doubt_build(osfilter_pod *pod, struct image_use *use, struct variant *variant)
{
    if (pod->has_host_process)
        variant->version = 0;
    if (!variant->version || !pod_has_runtime_class(pod))
        return;
    use->waives_build = true;
    raise_doubt(
        &pod->images, use, "runtime-class",
        ", but the pod has a RuntimeClass, which may run it on another Windows build (if it "
        "does not, select the image's own build)");
}

static void doubt_variant(struct pod_images *images, struct image_use *use,
                          const struct variant *variant)
{
    const architecture_set unsure = variant->architectures ^ variant->surely_on;
    const uint64_t os = variant->os ? variant->os : system_code(OSFILTER_LINUX);
    if (!unsure ||
        !(unsure & image_misfit(images, use, os, variant->version, SURELY).architectures_on_build))
        return;
    if (variant->is_for_later_processor)
        raise_doubt(images, use, "processor",
                    ", which needs a later processor than a node may have, and a runtime that asks "
                    "for it (build it for the plain architecture too)");
    else
        raise_doubt(images, use, "fallback",
                    ", and not every runtime and processor of %s takes 32-bit code (build it for "
                    "that architecture too)",
                    architecture_names[__builtin_ctz(unsure)]);
}

void doubt_images(osfilter_pod *pod, struct text label, bool trusts_single_manifests)
{
    for (size_t i = 0; i < pod_images_count(&pod->images); i++) {
        struct image_use *use = pod_images_at(&pod->images, i);
        for (size_t j = 0; use->is_single_manifest && j < use->variant_count; j++) {
            struct variant *variant = image_use_variant(&pod->images, use, j);
            if (!use->doubt && variant->architectures != ALL_ARCHITECTURES)
                use->waives_architecture_from =
                    doubt_architecture(pod, use, variant, label, trusts_single_manifests);
            doubt_build(pod, use, variant);
        }
        for (size_t j = 0; j < use->variant_count; j++)
            doubt_variant(&pod->images, use, image_use_variant(&pod->images, use, j));
    }
}
