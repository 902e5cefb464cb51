#include "cli/input/objects.h"

#include <stdlib.h>

#include "cli/input/reader.h"
#include "common/outline.h"

struct object_visit {
    bool (*visit)(const struct object *, void *);
    void *context;
    struct document *document;
    const struct outline *outline; /* of a list that is being visited, or NULL */
};

/* Lists of lists are rare, and deeper ones are no manifests. */
enum {
    DEEPEST_LIST = 4
};

bool is_list_kind(struct text kind)
{
    size_t len = strlen("List");
    return kind.len >= len && text_is((struct text){ kind.data + kind.len - len, len }, "List");
}

struct text kind_of_items(struct text list_kind)
{
    const size_t len = strlen("List");
    return list_kind.len > len ? (struct text){ list_kind.data, list_kind.len - len }
                               : (struct text){ 0 };
}

struct span member_if_object(struct source *source, struct span value, const char *key)
{
    return value.data && value.data[0] == '{' ? span_member(source, value, key)
                                              : (struct span){ 0 };
}

struct span node_info_of(const struct object *object)
{
    return member_if_object(object->source, object->status, "nodeInfo");
}

bool is_node(const struct object *object)
{
    struct text version = span_json(object->api_version);
    if (!object->kind.data)
        return object->metadata.data && node_info_of(object).data;
    return text_is(object->kind, "Node") && (!version.data || text_is(version, "\"v1\""));
}

void refuse_misspelt_kind(const struct object *object)
{
    static const struct {
        const char *api_version;
        const char *kind;
        const char *key;
        const char *inner_key;
    } signs[] = {
        { "\"v1\"", "Pod", "spec", "containers" },
        { "\"v1\"", "Node", "status", "nodeInfo" },
        { "\"v1\"", "List", "items" },
        { "\"batch/v1\"", "CronJob", "spec", "jobTemplate" },
    };

    struct source *source = object->source;
    struct text version = span_json(object->api_version);
    if (text_is(object->kind, "Pod") || text_is(object->kind, "Node"))
        return;
    for (size_t i = 0; i < COUNT_OF(signs); i++) {
        if (!text_is(version, signs[i].api_version) || text_is(object->kind, signs[i].kind))
            continue;
        struct span sign = span_member(source, object->whole, signs[i].key);
        if (signs[i].inner_key)
            sign = member_if_object(source, sign, signs[i].inner_key);
        struct span kind = sign.data ? span_member(source, object->whole, "kind") : sign;
        if (kind.data)
            source_fail_kind(source, kind, signs[i].kind);
    }
}

static bool visit_value(struct object_visit *v, struct span value, struct text implied_kind,
                        int depth);

/* NOLINTNEXTLINE(misc-no-recursion): bounded by DEEPEST_LIST */
static bool visit_items(struct object_visit *v, const struct object *list, struct span items,
                        struct text kind, int depth)
{
    struct list_item item = { .parent = v->document->item,
                              .key = items.data == list->whole.data ? "" : "items" };
    bool is_fine = true;
    struct scanner s;
    v->document->item = &item;
    for (span_elements(&s, list->source, items); is_fine && scan_element(&s); item.index++) {
        item.json = scan_span(&s);
        is_fine = !item.json.data || visit_value(v, item.json, kind, depth + 1);
    }
    v->document->item = item.parent;
    return is_fine;
}

/* NOLINTNEXTLINE(misc-no-recursion): bounded by DEEPEST_LIST */
static bool visit_value(struct object_visit *v, struct span value, struct text implied_kind,
                        int depth)
{
    struct source source;
    source_open(&source, value.data, value.len);
    const struct outline *outer = v->outline;
    struct outline *own = outer ? NULL : outline_of(&source);
    source.outline = v->outline = outer ? outer : own;
    struct object object = { v->document, &source, value, .kind = implied_kind };
    struct span kind = { 0 }, items = value.data[0] == '[' ? value : (struct span){ 0 };
    if (value.data[0] == '{')
        span_pick(&source, value,
                  (struct pick[]){ { "kind", &kind },
                                   { "apiVersion", &object.api_version },
                                   { "metadata", &object.metadata },
                                   { "spec", &object.spec },
                                   { "status", &object.status },
                                   { "items", &items },
                                   { 0 } });
    if (kind.data && kind.data[0] == '"')
        object.kind = span_string(&source, kind);

    bool has_items = items.data && items.data[0] == '[';
    bool is_list =
        kind.data ? is_list_kind(object.kind) && (has_items || !object.spec.data) : has_items;
    const struct text item_kind = kind_of_items(kind.data ? object.kind : (struct text){ 0 });

    bool is_fine = is_list && depth < DEEPEST_LIST
                       ? visit_items(v, &object, items, item_kind, depth)
                       : source_ok(&source) && v->visit(&object, v->context);
    v->outline = outer;
    free(own);
    return document_close_source(v->document, &source) && is_fine;
}

bool visit_objects(struct document *document, bool (*visit)(const struct object *, void *),
                   void *context)
{
    return visit_value(&(struct object_visit){ visit, context, document, document->part.outline },
                       document_root(document), document->part.item_kind, document->item ? 1 : 0);
}

bool read_objects(const char *path, bool (*visit)(const struct object *, void *), void *context)
{
    struct reader reader;
    bool is_fine = true;
    for (reader_open(&reader, path); is_fine && reader_next(&reader);)
        is_fine = visit_objects(&reader.document, visit, context);
    return reader_close(&reader) && is_fine;
}
