#include "cli/check/runtime_class.h"

#include "cli/util/tree.h"

void runtime_class_read(struct inventory *inventory, const struct object *object)
{
    struct source *source = object->source;
    struct text name = span_member_string(source, object->metadata, "name");
    struct span selector =
        span_member(source, span_member(source, object->whole, "scheduling"), "nodeSelector");

    json_t *labels = json_object();
    struct scanner s;
    struct text key;
    struct span json;
    for (span_members(&s, source, selector); span_next_member(&s, &key, &json);) {
        struct text value = span_string(source, json);
        if (value.data && !tree_set(labels, key, json_stringn(value.data, value.len)))
            source_fail_memory(source);
    }
    const json_t *namesake = tree_get(inventory->runtime_classes, name);
    json_t *agreed = !namesake || json_equal(namesake, labels) ? labels : json_null();
    if (source_ok(source) && !tree_set(inventory->runtime_classes, name, json_incref(agreed)))
        source_fail_memory(source);
    json_decref(labels);
}
