#include "cli/nodes/print.h"

#include "cli/util/table.h"
#include "cli/util/terminal.h"

enum {
    ALWAYS = 0,
    IF_WIDE = 1,
    IF_CLASSIFIED = 2,
};

static const struct column {
    const char *key;
    const char *heading;
    unsigned needs;
    bool is_platform;
} columns[] = {
    { "name", "NAME" },
    { "os", "OS", ALWAYS, true },
    { "arch", "ARCH", ALWAYS, true },
    { "distribution", "DISTRIBUTION", ALWAYS, true },
    { "version", "VERSION", ALWAYS, true },
    { "classification", "CLASSIFICATION", IF_CLASSIFIED },
    { "kubelet_version", "KUBELET" },
    { "hostname", "HOSTNAME", IF_WIDE },
    { "instance_type", "INSTANCE-TYPE", IF_WIDE },
    { "zone", "ZONE", IF_WIDE },
    { "region", "REGION", IF_WIDE },
    { "os_image", "OS-IMAGE", IF_WIDE },
};

size_t count_problems(const json_t *nodes)
{
    size_t count = 0;
    for (size_t i = 0; i < json_array_size(nodes); i++)
        count += json_array_size(json_object_get(json_array_get(nodes, i), "problems"));
    return count;
}

static void count_node(const json_t *node, json_t *platforms, json_t *by_key)
{
    json_t *platform = json_object();
    for (size_t i = 0; i < COUNT_OF(columns); i++)
        if (columns[i].is_platform)
            json_object_set(platform, columns[i].key, json_object_get(node, columns[i].key));

    struct buffer key = { 0 };
    tree_write(&key, json_incref(platform));
    json_t *count = tree_get(by_key, buffer_text(&key));
    if (count) {
        json_integer_set(count, json_integer_value(count) + 1);
    } else {
        json_object_set_new(platform, "count", json_integer(1));
        tree_set(by_key, buffer_text(&key), json_incref(json_object_get(platform, "count")));
        json_array_append(platforms, platform);
    }
    json_decref(platform);
    buffer_free(&key);
}

/* In the order of their first nodes. */
static json_t *count_platforms(const json_t *nodes)
{
    json_t *platforms = json_array(), *by_key = json_object();
    for (size_t i = 0; i < json_array_size(nodes); i++)
        count_node(json_array_get(nodes, i), platforms, by_key);
    json_decref(by_key);
    return platforms;
}

bool print_nodes_json(json_t *nodes)
{
    return print_json(json_pack("{sO so}", "nodes", nodes, "platforms", count_platforms(nodes)));
}

/* A NULL row is the headings. */
static void put_cell(struct table *table, const json_t *row, const struct column *column)
{
    struct text value = row ? tree_member(row, column->key) : text_of(column->heading);
    table_cell(table, value.data || column->needs == IF_WIDE ? value : text_of("<unknown>"));
}

static void put_nodes(const json_t *nodes, unsigned shown, struct buffer *out)
{
    struct table table = { 0 };
    for (size_t row = 0; row <= json_array_size(nodes); row++) {
        for (size_t i = 0; i < COUNT_OF(columns); i++)
            if ((columns[i].needs & shown) == columns[i].needs)
                put_cell(&table, row > 0 ? json_array_get(nodes, row - 1) : NULL, &columns[i]);
        table_end_row(&table);
    }
    table_finish(&table, out);
    buffer_putc(out, '\n');
}

static void put_platforms(const json_t *nodes, struct buffer *out)
{
    json_t *platforms = count_platforms(nodes);
    struct table table = { 0 };
    for (size_t row = 0; row <= json_array_size(platforms); row++) {
        const json_t *platform = row > 0 ? json_array_get(platforms, row - 1) : NULL;
        if (platform)
            table_count(&table, (size_t)json_integer_value(json_object_get(platform, "count")));
        else
            table_cell(&table, text_of("NODES"));
        for (size_t i = 0; i < COUNT_OF(columns); i++)
            if (columns[i].is_platform)
                put_cell(&table, platform, &columns[i]);
        table_end_row(&table);
    }
    table_finish(&table, out);
    buffer_putc(out, '\n');
    json_decref(platforms);
}

static void put_remarks(const json_t *node, const char *list, const char *word, struct buffer *out)
{
    const json_t *remarks = json_object_get(node, list);
    struct text name = tree_member(node, "name");
    for (size_t i = 0; i < json_array_size(remarks); i++) {
        put_printable(out, name.data ? name : text_of("<unknown>"));
        buffer_printf(out, ": %s: ", word);
        put_printable(out, tree_text(json_array_get(remarks, i)));
        buffer_putc(out, '\n');
    }
}

bool print_nodes_text(json_t *nodes, struct text list, bool is_wide, bool has_classifications)
{
    struct buffer out = { 0 };
    if (json_array_size(nodes) > 0) {
        put_nodes(nodes, (is_wide ? IF_WIDE : 0U) | (has_classifications ? IF_CLASSIFIED : 0U),
                  &out);
        put_platforms(nodes, &out);
    }
    for (size_t i = 0; i < json_array_size(nodes); i++) {
        put_remarks(json_array_get(nodes, i), "problems", "problem", &out);
        put_remarks(json_array_get(nodes, i), "notes", "note", &out);
    }
    if (list.len > 0)
        buffer_printf(&out, "As a list: --platforms %.*s\n", TEXT_ARGS(list));
    put_count(&out, json_array_size(nodes), "node, ", "nodes, ");
    put_count(&out, count_problems(nodes), "problem.\n", "problems.\n");
    return print_buffer(&out);
}
