/* osfilter-bench: the library in isolation, loaded as a host would load it. */
#include <stdlib.h>

#include "cli/input/load.h"
#include "cli/input/objects.h"
#include "cli/util/flags.h"
#include "cli/util/terminal.h"
#include "common/bounds.h"
#include "fixtures.h"
#include "report.h"
#include "suites.h"

enum {
    HANDFUL = 4
};

static void bench_platforms(struct bench *bench, const char *name, const char *pod_members,
                            size_t count, size_t platforms)
{
    struct buffer pod = { 0 }, nodes = { 0 };
    write_pod_with(&pod, pod_members);
    write_nodes(&nodes, count, platforms, BARE);
    bench_filter(bench, name, buffer_text(&pod), buffer_text(&nodes), NULL);
    buffer_free(&pod);
    buffer_free(&nodes);
}

/* The pod says nothing, so its three images alone keep it to the Linux nodes. */
static void bench_images(struct bench *bench, const char *name, size_t count)
{
    static const char pod[] = "{\"spec\":{\"containers\":[{\"image\":\"a\"},{\"image\":\"b\"},"
                              "{\"image\":\"c\"}]}}";
#define TEXT(string)               \
    {                              \
        string, sizeof(string) - 1 \
    }
    static const osfilter_image_platform platforms[] = {
        { TEXT("linux"), TEXT("amd64") },
        { TEXT("linux"), TEXT("arm64") },
        { TEXT("linux"), TEXT("s390x") },
        { TEXT("windows"), TEXT("amd64"), .os_version = TEXT("10.0.17763.1") },
        { TEXT("windows"), TEXT("amd64"), .os_version = TEXT("10.0.20348.1") },
    };

    const struct plugin *lib = &bench->lib;
    osfilter_images *images;
    require(lib->images_new(&images, NULL) == OSFILTER_OK, name, "out of memory");
    for (size_t i = 0; i < 3; i++) {
        const osfilter_image_fields image = {
            sizeof image, 0, { &"abc"[i], 1 }, platforms, COUNT_OF(platforms) - i
        };
        require(lib->images_put_fields(images, &image, NULL) == OSFILTER_OK, name, "out of memory");
    }
    struct buffer nodes = { 0 };
    write_nodes(&nodes, count, HANDFUL, BARE);
    bench_filter(bench, name, text_of(pod), buffer_text(&nodes),
                 &(osfilter_options){ sizeof(osfilter_options), .images = images });
    buffer_free(&nodes);
    lib->images_free(images);
}

static void bench_cluster(struct bench *bench, size_t count)
{
    bench_platforms(bench, "filter, 4 platforms", "", count, HANDFUL);
    bench_platforms(bench, "filter, 4 platforms, affinity", OS_AFFINITY, count, HANDFUL);
    bench_images(bench, "filter, 4 platforms, 3 images", count);
    bench_platforms(bench, "filter, 64 platforms", "", count, 64);
    bench_platforms(bench, "filter, 64 platforms, affinity", OS_AFFINITY, count, 64);
    bench_platforms(bench, "filter, a platform each", "", count, count);
    bench_platforms(bench, "filter, a platform each, affinity", OS_AFFINITY, count, count);

    struct buffer pod = { 0 }, distinct = { 0 }, compact = { 0 }, indented = { 0 };
    write_pod_with(&pod, "");
    write_nodes(&distinct, count, count, BARE);
    write_nodes(&compact, count, HANDFUL, REALISTIC);
    write_indented(&indented, buffer_text(&compact));
    require(!compact.failed && !indented.failed, "nodes", "out of memory");

    bench_memory(bench, "node set, 4 platforms", buffer_text(&compact));
    bench_memory(bench, "node set, a platform each", buffer_text(&distinct));
    bench_full_request(bench, "full-objects request", buffer_text(&pod), buffer_text(&compact));
    bench_nodes_parse(bench, "parse nodes, compact", buffer_text(&compact));
    bench_nodes_parse(bench, "parse nodes, indented", buffer_text(&indented));
    bench_nodes_parse(bench, "parse nodes, a platform each", buffer_text(&distinct));
    buffer_free(&pod);
    buffer_free(&distinct);
    buffer_free(&compact);
    buffer_free(&indented);
}

static void bench_pods(struct bench *bench)
{
    struct buffer plain = { 0 }, with_affinity = { 0 };
    write_pod_with(&plain, "");
    write_pod_with(&with_affinity, OS_AFFINITY);
    bench_pod_parse(bench, "parse pod", buffer_text(&plain));
    bench_pod_parse(bench, "parse pod, affinity", buffer_text(&with_affinity));
    bench_admission(bench, "admission review");
    buffer_free(&plain);
    buffer_free(&with_affinity);
}

struct node_list {
    const struct plugin *lib;
    struct buffer json;
    size_t count;
};

static bool append_node(const struct object *object, void *context)
{
    struct node_list *list = context;
    osfilter_nodes *trial;
    osfilter_error error;
    if (list->lib->nodes_new(&trial, &error) == OSFILTER_OK)
        list->lib->nodes_add(trial, object->whole.data, object->whole.len, &error);
    list->lib->nodes_free(trial);
    if (error.status != OSFILTER_OK)
        return document_complain(object->document, object->whole.data, &error);

    list->count++;
    buffer_put_separator(&list->json);
    return buffer_append(&list->json, object->whole.data, object->whole.len) ||
           complain("out of memory");
}

/* The files are turned into one pod and one list in JSON before anything is timed. */
static bool bench_files(struct bench *bench, struct operands files)
{
    const char *const *paths = (const char *const *)files.items;
    struct buffer pod = { 0 };
    struct node_list nodes = { .lib = &bench->lib };
    struct pod_file file = { 0 };
    osfilter_pod *digest = pod_file_load(&file, &bench->lib, paths[0])
                               ? pod_file_digest(&file, &bench->lib, NULL)
                               : NULL;
    buffer_append(&pod, file.json.data, file.json.len);
    pod_file_release(&file);
    bool is_fine = digest != NULL;
    bench->lib.pod_free(digest);

    buffer_puts(&nodes.json, "{\"items\":[");
    for (size_t i = 1; is_fine && i < files.count; i++)
        is_fine = read_objects(paths[i], append_node, &nodes);
    buffer_puts(&nodes.json, "]}");
    is_fine = is_fine && (nodes.count > 0 || complain("the files hold no nodes"));

    if (is_fine) {
        bench->has_users_files = true;
        bench_pod_parse(bench, "parse pod", buffer_text(&pod));
        bench_filter(bench, "filter", buffer_text(&pod), buffer_text(&nodes.json), NULL);
        bench_memory(bench, "node set", buffer_text(&nodes.json));
        bench_nodes_parse(bench, "parse nodes", buffer_text(&nodes.json));
    }
    buffer_free(&pod);
    buffer_free(&nodes.json);
    return is_fine;
}

static bool bench_own(struct bench *bench, const char *nodes)
{
    static const size_t usual_counts[] = { 100, 5000, 50000 };

    char *end = NULL;
    long count = nodes ? strtol(nodes, &end, 10) : 0;
    if (nodes && (*end || count < 1 || count > MAX_NODES))
        return complain("--nodes takes a number from 1 to %d, not \"%s\"", MAX_NODES, nodes);
    bench_pods(bench);
    for (size_t i = 0; i < (nodes ? 1 : COUNT_OF(usual_counts)); i++)
        bench_cluster(bench, nodes ? (size_t)count : usual_counts[i]);
    return true;
}

int main(int argc, char **argv)
{
    struct bench bench = { 0 };
    const char *plugin = NULL, *nodes = NULL, *output = "text";
    bool is_quick = false;
    const struct usage usage = {
        .command = "osfilter-bench",
        .operands = "[POD NODES...]",
        .description = "Times the library against baselines, on its own nodes or on your files.\n",
        .examples = "  osfilter-bench --nodes 5000 --only filter\n"
                    "  kubectl get nodes -o json | osfilter-bench -o json pod.yaml -\n",
        .flags = { (struct flag[]){
            { "nodes", "N", "this many nodes, in place of 100, 5000 and 50000", .string = &nodes },
            { "only", "WORDS", "just the work with WORDS in its name", .string = &bench.only },
            { "quick", NULL, "take few samples, to see that it runs", .on = &is_quick },
            { "output", "text|json", "the format", 'o', .string = &output },
            { "plugin", "PATH", "the library to load (or $OSFILTER_PLUGIN)", .string = &plugin },
            { 0 },
        } },
    };

    struct operands files;
    enum parsed parsed = flags_parse(&usage, argc, argv, &files);
    if (parsed != PARSED)
        return parsed == PARSED_HELP ? 0 : 2;
    if (files.count == 1 || (files.count > 0 && nodes)) {
        flags_complain(&usage, "give a pod file and node files, or else --nodes");
        return 2;
    }

    bench.seconds = is_quick ? 0.001 : 0.5;
    bench.results = json_array();
    bench.memory = json_array();
    bool is_fine = plugin_load(&bench.lib, plugin) &&
                   (files.count > 0 ? bench_files(&bench, files) : bench_own(&bench, nodes)) &&
                   (strcmp(output, "json") == 0 ? report_json(&bench) : report_text(&bench));
    json_decref(bench.results);
    json_decref(bench.memory);
    plugin_unload(&bench.lib);
    return is_fine ? 0 : 2;
}
