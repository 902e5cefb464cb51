/* osfilter filter: a verdict for each node. */
#include <stdlib.h>

#include "cli/commands/command.h"
#include "cli/input/load.h"
#include "cli/util/table.h"
#include "cli/util/terminal.h"

enum {
    MOST_NODES_LISTED = 20,
    EXAMPLES_SHOWN = 3,
};

struct result {
    const struct plugin *lib;
    const osfilter_nodes *nodes;
    const osfilter_verdict *verdicts;
    size_t count;
    size_t tally[UINT8_MAX + 1];
};

static struct text name_at(const struct result *result, size_t index)
{
    struct text name;
    name.data = result->lib->nodes_name(result->nodes, index, &name.len);
    return name;
}

static json_t *build_report(const struct result *result)
{
    json_t *nodes = json_array();
    for (size_t i = 0; i < result->count; i++) {
        osfilter_verdict verdict = result->verdicts[i];
        struct text name = name_at(result, i);
        json_t *node =
            json_pack("{ss% sb ss ss}", "name", name.data, name.len, "fits",
                      verdict == OSFILTER_FITS, "reason", result->lib->verdict_reason(verdict),
                      "message", result->lib->verdict_message(verdict));
        if (json_array_append_new(nodes, node) != 0) {
            json_decref(nodes);
            return NULL;
        }
    }
    return json_pack("{so}", "nodes", nodes);
}

static void put_verdict(const struct result *result, osfilter_verdict verdict, struct table *table)
{
    table_cell(table, text_of(verdict == OSFILTER_FITS ? "yes" : "no"));
    table_cell(table, text_of(result->lib->verdict_reason(verdict)));
}

static void list_nodes(const struct result *result, struct table *table)
{
    table_row(table, (const char *[]){ "NAME", "OS", "FITS", "REASON", NULL });
    for (size_t i = 0; i < result->count; i++) {
        struct text os;
        os.data = result->lib->nodes_os(result->nodes, i, &os.len);
        table_cell(table, name_at(result, i));
        table_cell(table, os.len > 0 ? os : text_of("<unknown>"));
        put_verdict(result, result->verdicts[i], table);
        table_end_row(table);
    }
}

static void put_examples(const struct result *result, osfilter_verdict verdict, struct table *table)
{
    struct buffer names = { 0 };
    size_t shown = 0;
    for (size_t i = 0; i < result->count && shown < EXAMPLES_SHOWN; i++) {
        if (result->verdicts[i] != verdict)
            continue;
        struct text name = name_at(result, i);
        buffer_puts(&names, shown++ > 0 ? "," : "");
        buffer_append(&names, name.data, name.len);
    }
    if (shown < result->tally[verdict])
        buffer_printf(&names, " + %zu more", result->tally[verdict] - shown);
    table_cell(table, buffer_text(&names));
    table->cells.failed |= names.failed;
    buffer_free(&names);
}

static void group_nodes(const struct result *result, struct table *table)
{
    table_row(table, (const char *[]){ "NODES", "FITS", "REASON", "NAMES", NULL });
    for (size_t verdict = 0; verdict < COUNT_OF(result->tally); verdict++) {
        if (result->tally[verdict] == 0)
            continue;
        table_count(table, result->tally[verdict]);
        put_verdict(result, (osfilter_verdict)verdict, table);
        put_examples(result, (osfilter_verdict)verdict, table);
        table_end_row(table);
    }
}

/* Worded as the scheduler words a FailedScheduling event. */
static void summarise(const struct result *result, struct buffer *out)
{
    const char *separator = ": ";
    buffer_printf(out, "\n%zu/%zu nodes are available", result->tally[OSFILTER_FITS],
                  result->count);
    for (size_t verdict = 0; verdict < COUNT_OF(result->tally); verdict++) {
        if (verdict == OSFILTER_FITS || result->tally[verdict] == 0)
            continue;
        buffer_printf(out, "%s%zu %s", separator, result->tally[verdict],
                      result->lib->verdict_message((osfilter_verdict)verdict));
        separator = ", ";
    }
    buffer_puts(out, ".\n");
}

static bool print_result(const struct result *result, const char *output)
{
    if (strcmp(output, "json") == 0)
        return print_json(build_report(result));

    struct table table = { 0 };
    struct buffer out = { 0 };
    if (result->count <= MOST_NODES_LISTED || strcmp(output, "wide") == 0)
        list_nodes(result, &table);
    else
        group_nodes(result, &table);
    table_finish(&table, &out);
    summarise(result, &out);
    return print_buffer(&out);
}

static enum exit_status judge_nodes(const struct plugin *lib, const osfilter_pod *pod,
                                    const osfilter_nodes *nodes, const char *output)
{
    size_t count = lib->nodes_count(nodes);
    osfilter_verdict *verdicts = malloc(count);
    osfilter_status status =
        verdicts ? lib->filter(pod, nodes, verdicts, count) : OSFILTER_ERROR_MEMORY;

    enum exit_status exit_status = EXIT_BAD_INPUT;
    if (status == OSFILTER_OK) {
        struct result result = { lib, nodes, verdicts, count, { 0 } };
        for (size_t i = 0; i < count; i++)
            result.tally[verdicts[i]]++;
        if (print_result(&result, output))
            exit_status = result.tally[OSFILTER_FITS] > 0 ? EXIT_FINE : EXIT_NO;
    } else {
        complain("%s", lib->status_message(status));
    }
    free(verdicts);
    return exit_status;
}

enum exit_status filter_command(struct host *host, int argc, char **argv)
{
    const char *output = "text";
    const struct usage usage = {
        .command = "osfilter filter",
        .operands = "POD NODES...",
        .description = "Says, for each node, whether its kubelet would refuse the pod for its OS.\n"
                       "POD holds one Pod or other workload, and NODES hold Nodes or lists of "
                       "them, in JSON or\n"
                       "YAML. Many nodes are grouped by reason. Exits with 1 if no node fits.\n",
        .examples = "  kubectl get nodes -o json | osfilter filter pod.yaml -\n"
                    "  osfilter filter --default-os linux -o json deployment.yaml nodes.yaml\n",
        .flags = { (struct flag[]){
            { "output", "text|wide|json", "the format; wide lists every node", 'o',
              .string = &output },
            { 0 },
        } },
    };
    if (!command_start(host, usage, WITH_GUESS, argc, argv))
        return host->status;

    const char *const *paths = (const char *const *)host->operands.items;
    size_t count = host->operands.count;
    if (count < 2) {
        flags_complain(&usage, "expected a pod file and at least one node file");
        return EXIT_BAD_INPUT;
    }
    size_t stdin_uses = 0;
    for (size_t i = 0; i < count; i++)
        stdin_uses += strcmp(paths[i], "-") == 0;
    if (stdin_uses > 1) {
        flags_complain(&usage, "standard input can be read only once");
        return EXIT_BAD_INPUT;
    }

    osfilter_pod *pod = load_pod(&host->lib, paths[0], &host->options, NULL);
    osfilter_nodes *nodes = pod ? load_nodes(&host->lib, paths + 1, count - 1) : NULL;
    enum exit_status status = nodes ? judge_nodes(&host->lib, pod, nodes, output) : EXIT_BAD_INPUT;
    host->lib.nodes_free(nodes);
    host->lib.pod_free(pod);
    return status;
}
