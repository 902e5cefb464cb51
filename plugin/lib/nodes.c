/* The ABI of node sets. */
#include <stdlib.h>

#include "lib/arguments.h"
#include "lib/json/node_reader.h"

osfilter_status osfilter_nodes_new(osfilter_nodes **out, osfilter_error *error)
{
    if (!out)
        return refuse_null(error, "out");
    *out = calloc(1, sizeof **out);
    return *out ? error_clear(error) : error_no_memory(error);
}

void osfilter_nodes_free(osfilter_nodes *nodes)
{
    if (nodes)
        node_set_release(nodes);
    free(nodes);
}

osfilter_status osfilter_nodes_parse(const char *json, size_t len, osfilter_nodes **out,
                                     osfilter_error *error)
{
    osfilter_status status = osfilter_nodes_new(out, error);
    if (status != OSFILTER_OK)
        return status;
    status = osfilter_nodes_add(*out, json, len, error);
    if (status != OSFILTER_OK) {
        osfilter_nodes_free(*out);
        *out = NULL;
    }
    return status;
}

osfilter_status osfilter_nodes_add(osfilter_nodes *nodes, const char *json, size_t len,
                                   osfilter_error *error)
{
    if (!nodes || !json)
        return refuse_null(error, nodes ? "json" : "nodes");

    size_t first = node_set_count(nodes);
    struct source source;
    struct scanner s;
    source_open(&source, json, len);
    scan_start(&s, &source);
    nodes_read(&s, nodes, NULL);
    scan_finish(&s);
    if (source_ok(&source))
        node_set_commit(nodes, first, &source.error);
    else
        node_set_truncate(nodes, first);
    return source_close(&source, error);
}

osfilter_status osfilter_nodes_put(osfilter_nodes *nodes, const char *json, size_t len,
                                   osfilter_error *error)
{
    if (!nodes || !json)
        return refuse_null(error, nodes ? "json" : "nodes");

    struct node_facts facts;
    struct source source;
    source_open(&source, json, len);
    node_read_source(&source, &facts);
    if (facts.name.len == 0)
        source_fail(&source, json, OSFILTER_ERROR_FIELD, "the node has no metadata.name");
    if (source_ok(&source))
        node_set_put(nodes, &facts, &source.error);
    return source_close(&source, error);
}

static osfilter_status facts_from_fields(struct node_facts *facts,
                                         const osfilter_node_fields *fields, osfilter_error *error)
{
    if (fields->reserved != 0)
        return error_set(error, OSFILTER_ERROR_ARGUMENT, "fields.reserved is not 0");
    if (!is_text(fields->name) || !is_text(fields->operating_system) ||
        !is_text(fields->kubelet_version))
        return refuse_null(error, "a string in fields");
    if (fields->name.len == 0)
        return error_set(error, OSFILTER_ERROR_FIELD, "the node has no name");

    facts->name = text_from(fields->name);
    facts->operating_system = text_from(fields->operating_system);
    facts->kubelet_version = text_from(fields->kubelet_version);
    for (size_t i = 0; i < fields->label_count; i++) {
        if (!fields->labels || !is_text(fields->labels[i].key) || !is_text(fields->labels[i].value))
            return refuse_null(error, "a label in fields.labels");
        enum label label = label_of(text_from(fields->labels[i].key));
        if (label != LABEL_OTHER)
            facts->labels[label] = text_from(fields->labels[i].value);
    }
    return error_clear(error);
}

osfilter_status osfilter_nodes_put_fields(osfilter_nodes *nodes, const osfilter_node_fields *fields,
                                          osfilter_error *error)
{
    if (!nodes || !fields)
        return refuse_null(error, nodes ? "fields" : "nodes");

    osfilter_node_fields copy;
    struct node_facts facts = { 0 };
    osfilter_status status = copy_sized(&copy, sizeof copy, fields, "fields", error);
    if (status == OSFILTER_OK)
        status = facts_from_fields(&facts, &copy, error);
    return status == OSFILTER_OK ? node_set_put(nodes, &facts, error) : status;
}

osfilter_status osfilter_nodes_remove(osfilter_nodes *nodes, const char *name, size_t len)
{
    if (!nodes || !is_text((osfilter_text){ name, len }))
        return OSFILTER_ERROR_ARGUMENT;
    return node_set_remove(nodes, (struct text){ name, len }) ? OSFILTER_OK
                                                              : OSFILTER_ERROR_NOT_FOUND;
}

osfilter_status osfilter_nodes_find(const osfilter_nodes *nodes, const char *name, size_t len,
                                    size_t *index)
{
    size_t unwanted;
    if (!nodes || !is_text((osfilter_text){ name, len }))
        return OSFILTER_ERROR_ARGUMENT;
    return node_set_find(nodes, (struct text){ name, len }, index ? index : &unwanted)
               ? OSFILTER_OK
               : OSFILTER_ERROR_NOT_FOUND;
}

size_t osfilter_nodes_count(const osfilter_nodes *nodes)
{
    return nodes ? node_set_count(nodes) : 0;
}

const char *osfilter_nodes_name(const osfilter_nodes *nodes, size_t index, size_t *len)
{
    struct text name = { 0 };
    if (index < osfilter_nodes_count(nodes))
        name = node_name(node_set_at(nodes, index));
    return hand_out(name, len);
}

const char *osfilter_nodes_os(const osfilter_nodes *nodes, size_t index, size_t *len)
{
    struct text os = { 0 };
    if (index < osfilter_nodes_count(nodes))
        os = node_set_platform(nodes, index)->os.text;
    return hand_out(os, len);
}
