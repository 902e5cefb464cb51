#include "lib/rule/pod_builder.h"

#include "lib/arguments.h"
#include "lib/rule/doubt.h"
#include "lib/rule/guess.h"
#include "lib/rule/windows_hints.h"

void pod_builder_start(struct pod_builder *b, osfilter_pod *pod, const osfilter_options *options)
{
    *b = (struct pod_builder){ .pod = pod, .options = options };
    b->demands.are_wanted = (options->nodes && options->images) || options->destination;
    *pod = (osfilter_pod){
        .has_skip_label = options->has_skip_label,
        .is_daemon_set_template = options->read_as == OSFILTER_AS_DAEMON_SET_TEMPLATE,
        .platforms = options->platforms ? &options->platforms->list : NULL,
        .destination = options->destination ? &options->destination->list : NULL,
    };
}

/* To the kubelet a missing name is an empty one, which is no node's OS. */
void pod_builder_set_os(struct pod_builder *b, struct text name)
{
    b->pod->os_name = symbol_of(name.data ? name : text_of(""));
}

/* As IsPodLevelResourcesSet: the name counts, whatever the quantity. */
void pod_builder_add_resource(struct pod_builder *b, struct text name)
{
    b->pod->has_pod_resources |=
        text_is(name, "cpu") || text_is(name, "memory") || text_starts_with(name, "hugepages-");
}

void pod_builder_add_owner(struct pod_builder *b, struct text kind)
{
    b->pod->is_daemon_set_pod |= text_is(kind, "DaemonSet");
    b->pod->is_mirror |= text_is(kind, "Node");
}

void pod_builder_set_node_name(struct pod_builder *b, struct text name)
{
    if (b->options->read_as == OSFILTER_AS_UNBOUND)
        return;
    b->pod->has_node_name = name.len > 0;
    b->demands.node_name = name;
}

void pod_builder_set_runtime_class(struct pod_builder *b, struct text name)
{
    const osfilter_options *options = b->options;
    if (name.len == 0)
        return;
    for (size_t i = 0; i < options->runtime_class_count; i++)
        if (text_equal(text_from(options->runtime_classes[i].name), name))
            b->runtime_class = &options->runtime_classes[i];
    b->pod->runtime_class = symbol_of(name);
    b->pod->has_class_selector = b->runtime_class;
    b->pod->lacks_runtime_class = options->is_manifest && !b->runtime_class;
}

void pod_builder_add_clue(struct pod_builder *b, struct text text)
{
    if (pod_builder_wants_hints(b) && !b->pod->windows_hint)
        b->pod->windows_hint = windows_hint_in_text(text);
}

void pod_builder_add_toleration(struct pod_builder *b, struct toleration toleration)
{
    /* We add each once, so a second like it is the pod's own. */
    const architecture_set ours = b->our_tolerations & architecture_if_written_as_ours(&toleration);
    b->our_tolerations ^= ours;
    if (ours)
        return;
    b->pod->seeks_virtual_node |= text_is(toleration.key, VIRTUAL_NODE_TAINT);
    pod_builder_add_clue(b, toleration.key);
    pod_builder_add_clue(b, toleration.value);
    node_demands_tolerate(&b->demands, toleration);
}

static void add_image(struct pod_builder *b, struct text user, struct text image,
                      struct text pull_policy, bool is_volume)
{
    if (b->options->images && image.len > 0)
        pod_images_add(&b->pod->images, b->options->images, user, image, is_volume,
                       skip_of_image(image, pull_policy, b->pod->has_skip_label, b->options));
}

void pod_builder_add_container(struct pod_builder *b, struct text name, struct text image,
                               struct text pull_policy)
{
    if (pod_builder_wants_hints(b) && !b->pod->windows_hint)
        b->pod->windows_hint = windows_hint_in_image(image);
    add_image(b, name, image, pull_policy, false);
}

void pod_builder_add_image_volume(struct pod_builder *b, struct text name, struct text reference,
                                  struct text pull_policy)
{
    add_image(b, name, reference, pull_policy, true);
}

void pod_builder_add_windows_options(struct pod_builder *b, bool is_host_process)
{
    b->pod->windows_hint = "windowsOptions";
    b->pod->has_host_process |= is_host_process;
}

/* A cluster's first architecture is not tainted. */
static bool is_repelled_from_destination(const struct pod_builder *b)
{
    const struct text name =
        text_of(architecture_names[b->pod->destination->entries[0].architecture]);
    return !text_is(name, "amd64") &&
           taint_repels(&b->demands, text_of(ARCH_LABEL), name, text_of("NoSchedule"));
}

bool pod_builder_finish(struct pod_builder *b)
{
    osfilter_pod *pod = b->pod;
    const osfilter_options *options = b->options;
    pod_builder_end_selection(b);
    pod->has_daemon_set_node = pod->is_daemon_set_pod && options->read_as != OSFILTER_AS_UNBOUND;

    /* After a failure, a term may lack its end. */
    if (pod->selection.requirements.failed || pod->selection.values.failed)
        return false;
    if (options->images) {
        doubt_images(pod, b->doubting_label, options->trust_single_manifests);
        pod_images_finish(&pod->images);
    }
    pod->lacks_destination_toleration = pod->destination && is_repelled_from_destination(b);
    pod->names_its_hosts =
        pod->destination && (pod->has_node_name || node_demands_name_hosts(&b->demands));
    pod->guess = guess_os(pod, options->default_os);
    return !pod->images.uses.failed && !pod->images.variants.failed &&
           !pod->images.doubt_messages.failed && !node_demands_failed(&b->demands);
}
