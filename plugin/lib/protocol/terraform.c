#include "lib/protocol/terraform.h"

/* The provider also sets single labels and variables on others' objects. Only whoever sends the whole
 * object has a Pod's containers, or a DaemonSet's selector. */
static bool manages_whole(struct source *source, struct span entry)
{
    const struct span spec = span_member(source, span_member(source, entry, "fieldsV1"), "f:spec");
    return span_member(source, spec, "f:containers").data ||
           span_member(source, spec, "f:selector").data;
}

enum terraform_resource terraform_resource_of(struct source *source, struct span managed_fields)
{
    if (!span_may_hold(managed_fields, "HashiCorp") && !span_may_hold(managed_fields, "Terraform"))
        return NOT_TERRAFORMS;
    struct scanner s;
    struct span entry;
    for (span_elements(&s, source, managed_fields); span_next_element(&s, &entry);) {
        const struct text manager = span_member_string(source, entry, "manager");
        const enum terraform_resource resource = text_is(manager, "HashiCorp")   ? TYPED_RESOURCE
                                                 : text_is(manager, "Terraform") ? MANIFEST_RESOURCE
                                                                                 : NOT_TERRAFORMS;
        if (resource && manages_whole(source, entry))
            return resource;
    }
    return NOT_TERRAFORMS;
}
