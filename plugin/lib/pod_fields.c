#include "lib/pod_fields.h"

#include "lib/arguments.h"
#include "lib/nodeset/survey.h"

/* ---- Checking -------------------------------------------------------------------------------- */

enum {
    CONTAINER_FLAGS = OSFILTER_HAS_WINDOWS_OPTIONS | OSFILTER_HAS_HOST_PROCESS,
    POD_FLAGS =
        CONTAINER_FLAGS | OSFILTER_HAS_SYSCTLS | OSFILTER_HAS_OS | OSFILTER_HAS_REQUIRED_AFFINITY,
};

static bool are_requirements(const osfilter_requirement *list, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (!list || !is_text(list[i].key) || !is_text(list[i].operator_name) ||
            !are_texts(list[i].values, list[i].value_count))
            return false;
    return true;
}

static bool are_terms(const osfilter_term *list, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (!list || !are_requirements(list[i].match_expressions, list[i].match_expression_count) ||
            !are_requirements(list[i].match_fields, list[i].match_field_count))
            return false;
    return true;
}

static bool are_containers(const osfilter_container *list, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (!list || !is_text(list[i].name) || !is_text(list[i].image) ||
            !is_text(list[i].image_pull_policy) ||
            !are_texts(list[i].command, list[i].command_count))
            return false;
    return true;
}

static bool are_image_volumes(const osfilter_image_volume *list, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (!list || !is_text(list[i].name) || !is_text(list[i].reference) ||
            !is_text(list[i].pull_policy))
            return false;
    return true;
}

static bool are_scopes(const osfilter_toleration_scope *list, size_t count)
{
    for (size_t i = 0; list && i < count; i++)
        if (!is_text(list[i].operator_name) || !is_text(list[i].effect))
            return false;
    return true;
}

static const char *field_with_null(const osfilter_pod_fields *f)
{
    const struct {
        const char *name;
        bool is_sound;
    } fields[] = {
        { "labels", are_labels(f->labels, f->label_count) },
        { "annotations", are_labels(f->annotations, f->annotation_count) },
        { "owner_kinds", are_texts(f->owner_kinds, f->owner_kind_count) },
        { "os_name", is_text(f->os_name) },
        { "node_name", is_text(f->node_name) },
        { "runtime_class_name", is_text(f->runtime_class_name) },
        { "resource_names", are_texts(f->resource_names, f->resource_name_count) },
        { "node_selector", are_labels(f->node_selector, f->node_selector_count) },
        { "required_terms", are_terms(f->required_terms, f->required_term_count) },
        { "preferred_terms", are_terms(f->preferred_terms, f->preferred_term_count) },
        { "tolerations", are_labels(f->tolerations, f->toleration_count) },
        { "toleration_scopes", are_scopes(f->toleration_scopes, f->toleration_count) },
        { "containers", are_containers(f->containers, f->container_count) },
        { "image_volumes", are_image_volumes(f->image_volumes, f->image_volume_count) },
    };
    for (size_t i = 0; i < COUNT_OF(fields); i++)
        if (!fields[i].is_sound)
            return fields[i].name;
    return NULL;
}

osfilter_status pod_fields_check(osfilter_pod_fields *fields, const osfilter_pod_fields *given,
                                 osfilter_error *error)
{
    if (!given)
        return refuse_null(error, "fields");
    osfilter_status status = copy_sized(fields, sizeof *fields, given, "fields", error);
    if (status != OSFILTER_OK)
        return status;
    const char *name = field_with_null(fields);
    if (name)
        return error_set(error, OSFILTER_ERROR_ARGUMENT, "a pointer in fields.%s is NULL", name);

    uint32_t unknown = fields->flags & ~(uint32_t)POD_FLAGS;
    for (size_t i = 0; i < fields->container_count; i++)
        unknown |= (fields->containers[i].flags & ~(uint32_t)CONTAINER_FLAGS) |
                   fields->containers[i].reserved;
    if (unknown)
        return error_set(error, OSFILTER_ERROR_ARGUMENT,
                         "fields or a container sets a flag or reserved bit, 0x%X, that it has not",
                         unknown);
    return OSFILTER_OK;
}

/* ---- Reading --------------------------------------------------------------------------------- */

/* The last of that key; absent if there is none. */
static struct text value_of(const osfilter_label *labels, size_t count, const char *key)
{
    while (count-- > 0)
        if (text_is(text_from(labels[count].key), key))
            return text_from(labels[count].value);
    return (struct text){ 0 };
}

static void read_windows_options(struct pod_builder *b, uint32_t flags)
{
    if (flags & CONTAINER_FLAGS)
        pod_builder_add_windows_options(b, flags & OSFILTER_HAS_HOST_PROCESS);
}

static void read_clue_list(struct pod_builder *b, const osfilter_text *texts, size_t count)
{
    for (size_t i = 0; i < count; i++)
        pod_builder_add_clue(b, text_from(texts[i]));
}

static void read_preferences(struct pod_builder *b, const osfilter_requirement *list, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        pod_builder_add_clue(b, text_from(list[i].key));
        read_clue_list(b, list[i].values, list[i].value_count);
    }
}

static void read_clues(struct pod_builder *b, const osfilter_pod_fields *f)
{
    read_windows_options(b, f->flags);
    for (size_t i = 0; i < f->container_count; i++) {
        const osfilter_container *container = &f->containers[i];
        pod_builder_add_container(b, text_from(container->name), text_from(container->image),
                                  text_from(container->image_pull_policy));
        read_clue_list(b, container->command, container->command_count);
        read_windows_options(b, container->flags);
    }
    for (size_t i = 0; i < f->image_volume_count; i++)
        pod_builder_add_image_volume(b, text_from(f->image_volumes[i].name),
                                     text_from(f->image_volumes[i].reference),
                                     text_from(f->image_volumes[i].pull_policy));
}

static void read_requirements(struct pod_builder *b, const osfilter_requirement *list, size_t count,
                              void (*start)(struct pod_builder *, struct text, struct text))
{
    for (size_t i = 0; i < count; i++) {
        start(b, text_from(list[i].key), text_from(list[i].operator_name));
        for (size_t j = 0; j < list[i].value_count; j++)
            pod_builder_add_value(b, text_from(list[i].values[j]));
        pod_builder_end_requirement(b);
    }
}

static void read_term(struct pod_builder *b, const osfilter_term *term)
{
    pod_builder_start_term(b);
    read_requirements(b, term->match_expressions, term->match_expression_count,
                      pod_builder_start_requirement);
    read_requirements(b, term->match_fields, term->match_field_count, pod_builder_start_field);
    pod_builder_end_term(b);
}

static void read_toleration(struct pod_builder *b, const osfilter_pod_fields *f, size_t index)
{
    const osfilter_toleration_scope of_no_taint = { .effect = { "none", strlen("none") } };
    const osfilter_toleration_scope *scope =
        f->toleration_scopes ? &f->toleration_scopes[index] : &of_no_taint;
    pod_builder_add_toleration(b, (struct toleration){ text_from(f->tolerations[index].key),
                                                       text_from(scope->operator_name),
                                                       text_from(f->tolerations[index].value),
                                                       text_from(scope->effect) });
}

bool pod_fields_read(struct pod_builder *b, const osfilter_pod_fields *f)
{
    osfilter_pod *pod = b->pod;
    pod->os_label = symbol_of(value_of(f->labels, f->label_count, OS_LABEL));
    pod->has_skip_label |= value_of(f->labels, f->label_count, SKIP_LABEL).data != NULL;
    pod->is_mirror = value_of(f->annotations, f->annotation_count, MIRROR_ANNOTATION).data;
    if (f->flags & OSFILTER_HAS_OS || f->os_name.len > 0)
        pod_builder_set_os(b, text_from(f->os_name));
    pod->has_sysctls = f->flags & OSFILTER_HAS_SYSCTLS;
    for (size_t i = 0; i < f->resource_name_count; i++)
        pod_builder_add_resource(b, text_from(f->resource_names[i]));

    for (size_t i = 0; i < f->owner_kind_count; i++)
        pod_builder_add_owner(b, text_from(f->owner_kinds[i]));
    for (size_t i = 0; i < f->toleration_count; i++)
        read_toleration(b, f, i);
    pod_builder_set_node_name(b, text_from(f->node_name));
    pod_builder_set_runtime_class(b, text_from(f->runtime_class_name));
    if (b->demands.are_wanted)
        b->added_os = value_of(f->annotations, f->annotation_count, ADDED_OS_ANNOTATION);
    b->added_arch = value_of(f->annotations, f->annotation_count, ADDED_ARCH_ANNOTATION);
    if (pod_builder_wants_clues(b))
        read_clues(b, f);

    for (size_t i = 0; i < f->node_selector_count; i++)
        pod_builder_add_selector(b, text_from(f->node_selector[i].key),
                                 text_from(f->node_selector[i].value));
    for (size_t i = 0; i < f->preferred_term_count; i++) {
        const osfilter_term *term = &f->preferred_terms[i];
        read_preferences(b, term->match_expressions, term->match_expression_count);
        read_preferences(b, term->match_fields, term->match_field_count);
    }
    if (f->flags & OSFILTER_HAS_REQUIRED_AFFINITY || f->required_term_count > 0)
        pod_builder_start_affinity(
            b, value_of(f->annotations, f->annotation_count, EXCLUDED_ANNOTATION));
    for (size_t i = 0; i < f->required_term_count; i++)
        read_term(b, &f->required_terms[i]);
    return pod_builder_finish_among_nodes(b);
}
