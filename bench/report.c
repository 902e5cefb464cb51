#include "report.h"

#include <stdio.h>

#include "cli/util/table.h"
#include "cli/util/terminal.h"

bool report_json(const struct bench *bench)
{
    return print_json(json_pack("{ss sO sO}", "vector_path", bench->lib.vector_path(), "results",
                                bench->results, "memory", bench->memory));
}

static double number(const json_t *object, const char *key)
{
    return json_number_value(json_object_get(object, key));
}

static void put_string(struct table *table, const json_t *object, const char *key)
{
    table_cell(table, text_of(json_string_value(json_object_get(object, key))));
}

static void put_figure(struct table *table, double value, const char *unit)
{
    char figure[64] = "-";
    int decimals = value < 0.1 ? 4 : value < 10 ? 2 : value < 100 ? 1 : 0;
    if (value > 0)
        snprintf(figure, sizeof figure, "%.*f%s", decimals, value, unit);
    table_cell(table, text_of(figure));
}

static void put_time(struct table *table, double ns)
{
    static const char *const units[] = { " ns", " µs", " ms", " s" };
    size_t unit = 0;
    for (; ns >= 1000 && unit + 1 < COUNT_OF(units); unit++)
        ns /= 1000;
    put_figure(table, ns, units[unit]);
}

static void put_result(struct table *table, const json_t *result)
{
    const json_t *ours = json_object_get(result, "ours");
    const json_t *baseline = json_object_get(result, "baseline");
    put_string(table, result, "work");
    if (number(result, "nodes") > 0)
        table_count(table, (size_t)number(result, "nodes"));
    else
        table_cell(table, text_of("-"));
    put_time(table, number(ours, "median_ns"));
    put_time(table, number(ours, "p99_ns"));
    put_figure(table, number(result, "bytes") / number(ours, "median_ns"), "");
    put_string(table, baseline, "name");
    put_time(table, number(baseline, "median_ns"));
    put_time(table, number(baseline, "p99_ns"));
    put_figure(table, number(result, "speedup"), "x");
    table_end_row(table);
}

bool report_text(const struct bench *bench)
{
    struct buffer out = { 0 };
    struct table table = { 0 };
    buffer_printf(&out, "vector path: %s\n\n", bench->lib.vector_path());
    table_row(&table, (const char *[]){ "WORK", "NODES", "MEDIAN", "P99", "GB/S", "BASELINE",
                                        "MEDIAN", "P99", "SPEED-UP", NULL });
    for (size_t i = 0; i < json_array_size(bench->results); i++)
        put_result(&table, json_array_get(bench->results, i));
    table_finish(&table, &out);

    for (size_t i = 0; i < json_array_size(bench->memory); i++) {
        const json_t *row = json_array_get(bench->memory, i);
        buffer_printf(&out, "%s%s: %.0f bytes a node at %.0f nodes\n", i == 0 ? "\n" : "",
                      json_string_value(json_object_get(row, "work")),
                      number(row, "bytes_per_node"), number(row, "nodes"));
    }
    return print_buffer(&out);
}
