#include "lib/json/node_reader.h"

#include "lib/json/node_lists.h"

/* Each reader starts by clearing what it fills, so that the last of repeated keys wins. */

static void read_labels(struct scanner *s, struct node_facts *facts)
{
    struct text key;
    memset(facts->labels, 0, sizeof facts->labels);
    for (scan_object(s); scan_member(s, &key);) {
        enum label label = label_of(key);
        if (label == LABEL_OTHER)
            scan_skip(s);
        else
            facts->labels[label] = scan_string(s);
    }
}

static void read_metadata(struct scanner *s, struct node_facts *facts)
{
    struct text key;
    facts->name = (struct text){ 0 };
    memset(facts->labels, 0, sizeof facts->labels);
    for (scan_object(s); scan_member(s, &key);) {
        if (text_is(key, "name"))
            facts->name = scan_string(s);
        else if (text_is(key, "labels"))
            read_labels(s, facts);
        else
            scan_skip(s);
    }
}

static void read_node_info(struct scanner *s, struct node_facts *facts)
{
    struct text key;
    facts->info = (struct node_info){ 0 };
    for (scan_object(s); scan_member(s, &key);) {
        if (text_is(key, "operatingSystem"))
            facts->info.operating_system = scan_string(s);
        else if (text_is(key, "kubeletVersion"))
            facts->info.kubelet_version = scan_string(s);
        else if (text_is(key, "architecture"))
            facts->info.architecture = scan_string(s);
        else if (text_is(key, "kernelVersion"))
            facts->info.kernel_version = scan_string(s);
        else
            scan_skip(s);
    }
}

static void read_status(struct scanner *s, struct node_facts *facts)
{
    struct text key;
    facts->info = (struct node_info){ 0 };
    for (scan_object(s); scan_member(s, &key);) {
        if (text_is(key, "nodeInfo"))
            read_node_info(s, facts);
        else
            scan_skip(s);
    }
}

/* On the wire there is no `kind`, and a pod must not pass for a node of unknown OS. */
static const char *find_containers(struct scanner *s)
{
    const char *containers = NULL;
    struct text key;
    if (scan_peek(s) != '{') {
        scan_skip(s);
        return NULL;
    }
    for (scan_object(s); scan_member(s, &key);) {
        if (text_is(key, "containers"))
            containers = scan_span(s).data;
        else
            scan_skip(s);
    }
    return containers;
}

/* Whether an object is a Node or a list is known only at its end: kubectl prints `kind` last. */
struct node_object {
    struct node_facts facts;
    struct span kind;
    const char *containers;
    const char *items;
};

static void read_member(struct scanner *s, struct text key, struct node_object *object)
{
    if (text_is(key, "metadata"))
        read_metadata(s, &object->facts);
    else if (text_is(key, "status"))
        read_status(s, &object->facts);
    else if (text_is(key, "spec"))
        object->containers = find_containers(s);
    else if (text_is(key, "kind"))
        object->kind = scan_span(s);
    else
        scan_skip(s);
}

static void require_node(struct source *source, const struct node_object *object)
{
    if (object->kind.data) {
        if (!text_is(span_string(source, object->kind), "Node"))
            source_fail_kind(source, object->kind, "a Node");
    } else if (object->items) {
        source_fail(source, object->items, OSFILTER_ERROR_KIND, "expected a Node, found a list");
    } else if (object->containers) {
        source_fail(source, object->containers, OSFILTER_ERROR_KIND,
                    "expected a Node, found a pod");
    }
}

static void read_node(struct scanner *s, struct node_facts *facts)
{
    struct node_object object = { 0 };
    struct text key;
    if (scan_peek(s) != '{')
        scan_refuse(s, "a Node");
    for (scan_object(s); scan_member(s, &key);) {
        if (text_is(key, "items"))
            object.items = scan_position(s);
        read_member(s, key, &object);
    }
    require_node(s->source, &object);
    *facts = object.facts;
}

void node_read_source(struct source *source, struct node_facts *facts)
{
    struct scanner s;
    scan_start(&s, source);
    read_node(&s, facts);
    scan_finish(&s);
}

struct destination {
    osfilter_nodes *set;
    struct buffer *objects;
    size_t first;
    struct node_lists lists; /* for a detailed set */
};

static void keep(struct scanner *s, const char *start, const struct node_facts *facts,
                 struct destination *to)
{
    osfilter_error error;
    if (to->set->is_detailed && source_ok(s->source))
        node_lists_read(&to->lists, s->source, scan_span_since(s, start));
    if (!source_ok(s->source))
        return;
    if (node_set_append(to->set, facts, &to->lists.fields, &error) != OSFILTER_OK) {
        source_fail(s->source, start, error.status, "%s", error.message);
    } else if (to->objects) {
        struct span object = scan_span_since(s, start);
        if (!buffer_append(to->objects, &object, sizeof object))
            source_fail_memory(s->source);
    }
}

static void forget_items(struct destination *to)
{
    node_set_truncate(to->set, to->first);
    if (to->objects)
        to->objects->len = 0;
}

static void read_items(struct scanner *s, struct destination *to)
{
    forget_items(to);
    for (scan_array(s); scan_element(s);) {
        const char *start = scan_position(s);
        struct node_facts facts;
        read_node(s, &facts);
        keep(s, start, &facts, to);
    }
}

static void read_node_or_list(struct scanner *s, struct destination *to)
{
    if (scan_peek(s) == '[') {
        read_items(s, to);
        return;
    }

    const char *start = scan_position(s);
    struct node_object object = { 0 };
    struct text key;
    if (scan_peek(s) != '{')
        scan_refuse(s, "a Node or a list of them");
    for (scan_object(s); scan_member(s, &key);) {
        if (text_is(key, "items")) {
            object.items = scan_position(s);
            read_items(s, to);
        } else {
            read_member(s, key, &object);
        }
    }

    struct text kind = span_string(s->source, object.kind);
    if (kind.data ? text_is(kind, "NodeList") || text_is(kind, "List") : object.items != NULL)
        return;
    require_node(s->source, &object);
    forget_items(to);
    keep(s, start, &object.facts, to);
}

void nodes_read(struct scanner *s, osfilter_nodes *set, struct buffer *objects)
{
    struct destination to = { set, objects, node_set_count(set) };
    read_node_or_list(s, &to);
    node_lists_release(&to.lists);
}
