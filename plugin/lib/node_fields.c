#include "lib/node_fields.h"

#include "lib/arguments.h"

osfilter_status node_fields_read(struct node_facts *facts, const osfilter_node_fields *given,
                                 osfilter_error *error)
{
    if (!given)
        return refuse_null(error, "fields");
    osfilter_node_fields fields;
    osfilter_status status = copy_sized(&fields, sizeof fields, given, "fields", error);
    if (status != OSFILTER_OK)
        return status;
    if (fields.reserved != 0)
        return error_set(error, OSFILTER_ERROR_ARGUMENT, "fields.reserved is not 0");
    if (!is_text(fields.name) || !is_text(fields.operating_system) ||
        !is_text(fields.kubelet_version) || !is_text(fields.architecture) ||
        !is_text(fields.kernel_version))
        return refuse_null(error, "a string in fields");
    if (!are_labels(fields.labels, fields.label_count))
        return refuse_null(error, "a label in fields.labels");

    *facts = (struct node_facts){
        .name = text_from(fields.name),
        .info.operating_system = text_from(fields.operating_system),
        .info.architecture = text_from(fields.architecture),
        .info.kernel_version = text_from(fields.kernel_version),
        .info.kubelet_version = text_from(fields.kubelet_version),
    };
    for (size_t i = 0; i < fields.label_count; i++) {
        enum label label = label_of(text_from(fields.labels[i].key));
        if (label != LABEL_OTHER)
            facts->labels[label] = text_from(fields.labels[i].value);
    }
    return error_clear(error);
}
