#include "lib/node_fields.h"

#include "lib/arguments.h"

static bool are_taints(const osfilter_taint *list, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (!list || !is_text(list[i].key) || !is_text(list[i].value) || !is_text(list[i].effect))
            return false;
    return true;
}

osfilter_status node_fields_read(struct node_facts *facts, osfilter_node_fields *checked,
                                 const osfilter_node_fields *given, osfilter_error *error)
{
    if (!given)
        return refuse_null(error, "fields");
    osfilter_status status = copy_sized(checked, sizeof *checked, given, "fields", error);
    if (status != OSFILTER_OK)
        return status;
    if (checked->is_unschedulable > 1)
        return error_set(error, OSFILTER_ERROR_ARGUMENT,
                         "fields.is_unschedulable is neither 0 nor 1");
    if (!is_text(checked->name) || !is_text(checked->operating_system) ||
        !is_text(checked->kubelet_version) || !is_text(checked->architecture) ||
        !is_text(checked->kernel_version))
        return refuse_null(error, "a string in fields");
    if (!are_labels(checked->labels, checked->label_count))
        return refuse_null(error, "a label in fields.labels");
    if (!are_taints(checked->taints, checked->taint_count))
        return refuse_null(error, "a taint in fields.taints");

    *facts = (struct node_facts){
        .name = text_from(checked->name),
        .info.operating_system = text_from(checked->operating_system),
        .info.architecture = text_from(checked->architecture),
        .info.kernel_version = text_from(checked->kernel_version),
        .info.kubelet_version = text_from(checked->kubelet_version),
    };
    for (size_t i = 0; i < checked->label_count; i++) {
        enum label label = label_of(text_from(checked->labels[i].key));
        if (label != LABEL_OTHER)
            facts->labels[label] = text_from(checked->labels[i].value);
    }
    return error_clear(error);
}
