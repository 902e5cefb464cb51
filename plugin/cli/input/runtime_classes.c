#include "cli/input/runtime_classes.h"

#include "cli/util/tree.h"

bool runtime_classes_add(json_t *classes, const struct object *object)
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
        if (value.data)
            tree_set(labels, key, json_stringn(value.data, value.len));
    }
    const json_t *namesake = tree_get(classes, name);
    bool agrees = !namesake || json_equal(namesake, labels);
    if (source_ok(source))
        tree_set(classes, name, agrees ? json_incref(labels) : json_null());
    json_decref(labels);
    return agrees;
}

bool runtime_classes_find(const json_t *classes, struct text name, struct buffer *labels,
                          osfilter_runtime_class *out)
{
    json_t *selector = name.len > 0 ? tree_get(classes, name) : NULL;
    for (void *at = json_object_iter(selector); at; at = json_object_iter_next(selector, at)) {
        struct text key = text_of(json_object_iter_key(at)),
                    value = tree_text(json_object_iter_value(at));
        osfilter_label label = { { key.data, key.len }, { value.data, value.len } };
        buffer_append(labels, &label, sizeof label);
    }
    *out = (osfilter_runtime_class){ { name.data, name.len },
                                     BUFFER_ITEMS(labels, osfilter_label),
                                     BUFFER_COUNT(labels, osfilter_label) };
    return json_is_object(selector);
}
