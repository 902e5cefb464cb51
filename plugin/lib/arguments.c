#include "lib/arguments.h"

#include "common/bounds.h"
#include "lib/nodeset/node_set.h"
#include "lib/rule/platform_list.h"

osfilter_status copy_sized(void *ours, size_t our_size, const void *theirs, const char *name,
                           osfilter_error *error)
{
    uint32_t size;
    memcpy(&size, theirs, sizeof size);
    memset(ours, 0, our_size);
    if (!is_struct_size(size))
        return error_set(error, OSFILTER_ERROR_ARGUMENT,
                         "%s.size is %u: set it to the size of the struct", name, size);
    for (size_t i = our_size; i < size; i++)
        if (((const char *)theirs)[i] != 0)
            return error_set(error, OSFILTER_ERROR_ARGUMENT,
                             "%s sets a field, at byte %zu, that this library does not know", name,
                             i);
    memcpy(ours, theirs, size < our_size ? size : our_size);
    return OSFILTER_OK;
}

osfilter_status fill_sized(void *theirs, const void *ours, size_t our_size)
{
    uint32_t size;
    memcpy(&size, theirs, sizeof size);
    memset(theirs, 0, size);
    memcpy(theirs, ours, size < our_size ? size : our_size);
    memcpy(theirs, &size, sizeof size);
    return OSFILTER_OK;
}

bool are_texts(const osfilter_text *texts, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (!texts || !is_text(texts[i]))
            return false;
    return true;
}

bool are_labels(const osfilter_label *labels, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (!labels || !is_text(labels[i].key) || !is_text(labels[i].value))
            return false;
    return true;
}

static osfilter_status check_tolerated(const osfilter_options *options, osfilter_error *error)
{
    if (!are_texts(options->tolerated_architectures, options->tolerated_architecture_count))
        return refuse_null(error, "a name in options.tolerated_architectures");
    for (size_t i = 0; i < options->tolerated_architecture_count; i++)
        if (architecture_named(text_from(options->tolerated_architectures[i])) ==
            UNKNOWN_ARCHITECTURE)
            return error_set(error, OSFILTER_ERROR_ARGUMENT,
                             "options.tolerated_architectures[%zu] is no value of " ARCH_LABEL, i);
    return OSFILTER_OK;
}

static osfilter_status check_options(const osfilter_options *options, osfilter_error *error)
{
    if (options->default_os > OSFILTER_WINDOWS)
        return error_set(error, OSFILTER_ERROR_ARGUMENT,
                         "options.default_os is %u, not OSFILTER_LINUX, OSFILTER_WINDOWS or 0",
                         options->default_os);
    if (options->read_as > OSFILTER_AS_UNBOUND)
        return error_set(error, OSFILTER_ERROR_ARGUMENT,
                         "options.read_as is %u, which this library does not know",
                         options->read_as);
    if ((options->trust_single_manifests | options->is_manifest | options->has_skip_label) > 1)
        return error_set(error, OSFILTER_ERROR_ARGUMENT, "options.%s is neither 0 nor 1",
                         options->is_manifest > 1      ? "is_manifest"
                         : options->has_skip_label > 1 ? "has_skip_label"
                                                       : "trust_single_manifests");
    if (options->nodes && !options->nodes->is_detailed)
        return error_set(error, OSFILTER_ERROR_ARGUMENT,
                         "options.nodes is not from osfilter_nodes_new_detailed()");
    if (options->platforms && options->platforms->list.kind == LIST_EXACT && options->default_os &&
        !platform_list_of(&options->platforms->list, options->default_os))
        return error_set(error, OSFILTER_ERROR_ARGUMENT,
                         "the default OS is %s, and none of the platforms is",
                         system_name(options->default_os));
    if (options->destination && options->destination->list.count != 1)
        return error_set(error, OSFILTER_ERROR_ARGUMENT,
                         "the destination is %u platforms, not one; for Windows, name the build",
                         options->destination->list.count);
    if (!is_text(options->namespace_selector))
        return refuse_null(error, "options.namespace_selector");
    if (!are_texts(options->neutral_labels, options->neutral_label_count))
        return refuse_null(error, "a label in options.neutral_labels");
    if (!are_texts(options->skipped_images, options->skipped_image_count))
        return refuse_null(error, "a glob in options.skipped_images");
    for (size_t i = 0; i < options->skipped_image_count; i++) {
        const struct text glob = text_from(options->skipped_images[i]);
        if (glob.len > MAX_IMAGE_GLOB || memchr(glob.data, '\0', glob.len))
            return error_set(error, OSFILTER_ERROR_ARGUMENT,
                             "options.skipped_images[%zu] has a NUL, or is over %d bytes long", i,
                             MAX_IMAGE_GLOB);
    }
    for (size_t i = 0; i < options->runtime_class_count; i++) {
        const osfilter_runtime_class *classes = options->runtime_classes;
        if (!classes || !is_text(classes[i].name) ||
            !are_labels(classes[i].node_selector, classes[i].node_selector_count))
            return refuse_null(error, "a pointer in options.runtime_classes");
    }
    return check_tolerated(options, error);
}

osfilter_status options_read(osfilter_options *options, const osfilter_options *given,
                             osfilter_error *error)
{
    *options = (osfilter_options){ 0 };
    if (!given)
        return OSFILTER_OK;
    osfilter_status status = copy_sized(options, sizeof *options, given, "options", error);
    return status == OSFILTER_OK ? check_options(options, error) : status;
}

osfilter_status osfilter_options_check(const osfilter_options *options, osfilter_error *error)
{
    osfilter_options checked;
    osfilter_status status = options_read(&checked, options, error);
    return status == OSFILTER_OK ? error_clear(error) : status;
}
