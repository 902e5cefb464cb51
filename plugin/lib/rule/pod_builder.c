#include "lib/rule/pod_builder.h"

#include "lib/arguments.h"
#include "lib/rule/doubt.h"
#include "lib/rule/guess.h"
#include "lib/rule/windows_hints.h"

void pod_builder_start(struct pod_builder *b, osfilter_pod *pod,
                       const struct rule_settings *settings)
{
    *b = (struct pod_builder){ .pod = pod, .settings = settings };
    *pod = (osfilter_pod){
        .is_daemon_set_template = settings->options.read_as == OSFILTER_AS_DAEMON_SET_TEMPLATE,
        .cluster_architectures = settings->architectures,
        .platforms = settings->options.platforms ? &settings->options.platforms->list : NULL,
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
    b->pod->is_daemon_pod |= text_is(kind, "DaemonSet");
    b->pod->is_mirror |= text_is(kind, "Node");
}

void pod_builder_set_node_name(struct pod_builder *b, struct text name)
{
    b->pod->has_node_name = name.len > 0;
}

void pod_builder_set_runtime_class(struct pod_builder *b, struct text name)
{
    const osfilter_options *options = &b->settings->options;
    b->pod->has_runtime_class = name.len > 0;
    for (size_t i = 0; name.len > 0 && i < options->runtime_class_count; i++)
        if (text_equal(text_from(options->runtime_classes[i].name), name))
            b->runtime_class = &options->runtime_classes[i];
}

void pod_builder_add_clue(struct pod_builder *b, struct text text)
{
    if (pod_builder_wants_hints(b) && !b->pod->windows_hint)
        b->pod->windows_hint = windows_hint_in_text(text);
}

void pod_builder_add_toleration(struct pod_builder *b, struct text key, struct text value)
{
    b->pod->seeks_virtual_node |= text_is(key, VIRTUAL_NODE_TAINT);
    pod_builder_add_clue(b, key);
    pod_builder_add_clue(b, value);
}

static void add_image(struct pod_builder *b, struct text user, struct text image,
                      struct text pull_policy, bool is_volume)
{
    /* With Never, the node's copy counts, and the registry's says nothing of it. */
    if (text_is(pull_policy, "Never"))
        b->pod->images.has_local_image = true;
    else if (b->settings->options.images && image.len > 0)
        pod_images_add(&b->pod->images, b->settings->options.images, user, image, is_volume);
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

bool pod_builder_finish(struct pod_builder *b)
{
    osfilter_pod *pod = b->pod;
    const osfilter_options *options = &b->settings->options;
    pod_builder_end_selection(b);
    if (options->read_as == OSFILTER_AS_UNBOUND)
        pod->has_node_name = pod->is_daemon_pod = false;

    /* After a failure, a term may lack its end. */
    if (pod->selection.requirements.failed || pod->selection.values.failed)
        return false;
    if (options->images) {
        doubt_single_manifests(pod, options->trust_single_manifests ? (struct text){ 0 }
                                                                    : b->doubting_label);
        pod_images_finish(&pod->images);
    }
    pod->guess = guess_os(pod, options->default_os);
    return !pod->images.uses.failed && !pod->images.variants.failed;
}
