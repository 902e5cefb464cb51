/* osfilter filter: a verdict for each node. */
#include <stdlib.h>

#include "cli/commands/command.h"
#include "cli/input/load.h"
#include "cli/inventory/listed_image.h"
#include "cli/util/memory.h"
#include "cli/util/table.h"
#include "cli/util/terminal.h"
#include "cli/util/tree.h"

enum {
    MAX_NODES_LISTED = 20,
    EXAMPLES_SHOWN = 3,
};

struct result {
    const struct plugin *lib;
    const osfilter_pod *pod;
    const osfilter_nodes *nodes;
    const osfilter_verdict *verdicts;
    size_t count;
    const struct image_batch *images; /* NULL with --images=false */
    size_t tally[UINT8_MAX + 1];
};

static struct text name_at(const struct result *result, size_t index)
{
    struct text name;
    name.data = result->lib->nodes_name(result->nodes, index, &name.len);
    return name;
}

static bool print_report(const struct result *result)
{
    struct buffer out = { 0 };
    buffer_puts(&out, "{\"nodes\":[");
    for (size_t i = 0; i < result->count; i++) {
        osfilter_verdict verdict = result->verdicts[i];
        struct text name = name_at(result, i);
        buffer_puts(&out, i > 0 ? ",\n" : "\n");
        tree_write(&out, json_pack("{ss% sb ss ss}", "name", name.data, name.len, "fits",
                                   verdict == OSFILTER_FITS, "reason",
                                   result->lib->verdict_reason(verdict), "message",
                                   result->lib->verdict_message(verdict)));
    }
    buffer_puts(&out, "\n],\"pod\":{\"images\":[");
    osfilter_image_use use = { sizeof use };
    for (size_t i = 0; result->lib->pod_image(result->pod, i, &use) == OSFILTER_OK; i++) {
        const struct listed_image image = listed_image_of(&use);
        put_listed_image(&out, &image);
    }
    buffer_puts(&out, "]},\n\"images\":");
    tree_write(&out, result->images ? image_batch_describe(result->images) : json_array());
    buffer_puts(&out, "}\n");
    return print_buffer(&out);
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
    buffer_puts(out,
                ".\nOnly the platform was judged, and not taints, resources or other labels.\n");
}

static void explain_images(const struct result *result, struct buffer *out)
{
    osfilter_image_use use = { sizeof use };
    for (size_t i = 0; result->lib->pod_image(result->pod, i, &use) == OSFILTER_OK; i++) {
        struct buffer line = { 0 };
        buffer_printf(&line, "The image %s of %s %s ", use.image,
                      use.is_volume ? "volume" : "container",
                      use.container[0] ? use.container : "<unnamed>");
        if (use.skipped[0])
            buffer_printf(&line, "is not judged, as %s, and so rejected no node.", use.error);
        else if (use.error[0])
            buffer_printf(&line, "cannot be read: %s.", use.error);
        else if (use.doubt[0])
            buffer_printf(&line, "%s.", use.doubt_message);
        else if (use.built_for[0])
            buffer_printf(&line, "is built for %s.", use.built_for);
        else
            buffer_puts(&line, "names no platform.");
        put_printable(out, buffer_text(&line));
        buffer_putc(out, '\n');
        buffer_free(&line);
    }
    if (result->images->unread_count > 0) {
        put_count(out, result->images->unread_count, "image was", "images were");
        buffer_puts(out, " not read, and so rejected no node.\n");
    }
}

static bool print_result(const struct result *result, const char *output)
{
    if (strcmp(output, "json") == 0)
        return print_report(result);

    struct table table = { 0 };
    struct buffer out = { 0 };
    if (result->count <= MAX_NODES_LISTED || strcmp(output, "wide") == 0)
        list_nodes(result, &table);
    else
        group_nodes(result, &table);
    table_finish(&table, &out);
    summarise(result, &out);
    if (result->images)
        explain_images(result, &out);
    return print_buffer(&out);
}

static enum exit_status judge_nodes(const struct host *host, const osfilter_pod *pod,
                                    const osfilter_nodes *nodes, const char *output)
{
    const struct plugin *lib = &host->lib;
    size_t count = lib->nodes_count(nodes);
    osfilter_verdict *verdicts = malloc(count);
    osfilter_status status =
        verdicts ? lib->filter(pod, nodes, verdicts, count) : OSFILTER_ERROR_MEMORY;

    enum exit_status exit_status = EXIT_BAD_INPUT;
    if (status == OSFILTER_OK) {
        struct result result = { lib,      pod,   nodes,
                                 verdicts, count, host->reads_images ? &host->images : NULL };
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

/* The pod is made again once the images that it lacked have been read. */
static osfilter_pod *digest_pod(struct host *host, const struct pod_file *file)
{
    osfilter_pod *pod = pod_file_digest(file, &host->lib, &host->options);
    if (pod && image_batch_add_missing(&host->images, pod)) {
        host->lib.pod_free(pod);
        pod = image_batch_fetch(&host->images) ? pod_file_digest(file, &host->lib, &host->options)
                                               : NULL;
    }
    /* No node's verdict says why a pod runs on none at all. */
    osfilter_assessment *assessment = NULL;
    if (pod && memory_note(host->lib.pod_assess(pod, NULL, &assessment, NULL)) == OSFILTER_OK &&
        !assessment->admitted && assessment->finding_count > 0)
        inform("%s", assessment->findings[0]->message);
    host->lib.assessment_free(assessment);
    return pod;
}

enum exit_status filter_command(struct host *host, int argc, char **argv)
{
    const char *output = "text";
    const struct usage usage = {
        .command = "osfilter filter",
        .operands = "POD NODES...",
        .description =
            "Says, for each node, whether its kubelet would refuse the pod for its OS, and whether "
            "the\npod's images are built for it. POD holds one Pod or other workload, and may hold "
            "its\nRuntimeClass. NODES hold Nodes or lists of them, in JSON or YAML. Many nodes are "
            "grouped\nby reason. Exits with 1 if no node fits, and with 2 if an image cannot be "
            "read.\n",
        .examples = "  kubectl get nodes -o json | osfilter filter pod.yaml -\n"
                    "  osfilter filter --images=false -o json deployment.yaml nodes.yaml\n",
        .flags = { (struct flag[]){
            { "output", "text|wide|json", "the format; wide lists every node", 'o',
              .string = &output },
            { 0 },
        } },
    };
    if (!command_start(host, usage, WITH_GUESS | WITH_IMAGES | WITH_REQUIRED_IMAGES, argc, argv))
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

    if (strcmp(output, "json") == 0)
        list_unread_images(host);
    struct pod_file file = { 0 };
    osfilter_nodes *nodes = pod_file_load(&file, &host->lib, paths[0])
                                ? load_nodes(&host->lib, paths + 1, count - 1)
                                : NULL;
    osfilter_pod *pod = nodes ? digest_pod(host, &file) : NULL;
    enum exit_status status = pod ? judge_nodes(host, pod, nodes, output) : EXIT_BAD_INPUT;
    pod_file_release(&file);
    host->lib.nodes_free(nodes);
    host->lib.pod_free(pod);
    return status;
}
