/* The ABI of node sets. */
#include <stdlib.h>

#include "lib/arguments.h"
#include "lib/json/node_lists.h"
#include "lib/json/node_reader.h"
#include "lib/node_fields.h"

osfilter_status osfilter_nodes_new(osfilter_nodes **out, osfilter_error *error)
{
    if (!out)
        return refuse_null(error, "out");
    *out = calloc(1, sizeof **out);
    return *out ? error_clear(error) : error_no_memory(error);
}

osfilter_status osfilter_nodes_new_detailed(osfilter_nodes **out, osfilter_error *error)
{
    osfilter_status status = osfilter_nodes_new(out, error);
    if (status == OSFILTER_OK)
        (*out)->is_detailed = true;
    return status;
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
    struct node_lists lists = { 0 };
    if (nodes->is_detailed && source_ok(&source))
        node_lists_read(&lists, &source, span_of_source(&source));
    if (source_ok(&source))
        node_set_put(nodes, &facts, &lists.fields, &source.error);
    node_lists_release(&lists);
    return source_close(&source, error);
}

osfilter_status osfilter_nodes_put_fields(osfilter_nodes *nodes, const osfilter_node_fields *fields,
                                          osfilter_error *error)
{
    if (!nodes)
        return refuse_null(error, "nodes");
    struct node_facts facts;
    osfilter_node_fields checked;
    osfilter_status status = node_fields_read(&facts, &checked, fields, error);
    if (status != OSFILTER_OK)
        return status;
    if (facts.name.len == 0)
        return error_set(error, OSFILTER_ERROR_FIELD, "the node has no name");
    return node_set_put(nodes, &facts, &checked, error);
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

/* Out of range, a platform whose strings are all absent. */
static const struct platform *platform_at(const osfilter_nodes *nodes, size_t index)
{
    static const struct platform none;
    return index < osfilter_nodes_count(nodes) ? node_set_platform(nodes, index) : &none;
}

const char *osfilter_nodes_os(const osfilter_nodes *nodes, size_t index, size_t *len)
{
    return hand_out(symbol_text(&platform_at(nodes, index)->os), len);
}

const char *osfilter_nodes_arch(const osfilter_nodes *nodes, size_t index, size_t *len)
{
    return hand_out(symbol_text(&platform_at(nodes, index)->arch), len);
}

const char *osfilter_nodes_build(const osfilter_nodes *nodes, size_t index, size_t *len)
{
    return hand_out(symbol_text(&platform_at(nodes, index)->build), len);
}
