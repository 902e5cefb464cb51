#include "lib/arguments.h"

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

osfilter_status options_read(osfilter_options *options, const osfilter_options *given,
                             osfilter_error *error)
{
    if (!given) {
        *options = (osfilter_options){ 0 };
        return OSFILTER_OK;
    }
    osfilter_status status = copy_sized(options, sizeof *options, given, "options", error);
    if (status != OSFILTER_OK)
        return status;

    if (options->default_os > OSFILTER_WINDOWS)
        return error_set(error, OSFILTER_ERROR_ARGUMENT,
                         "options.default_os is %u, not OSFILTER_LINUX, OSFILTER_WINDOWS or 0",
                         options->default_os);
    for (size_t i = 0; i < options->neutral_label_count; i++)
        if (!options->neutral_labels || !is_text(options->neutral_labels[i]))
            return refuse_null(error, "a label in options.neutral_labels");
    return OSFILTER_OK;
}
