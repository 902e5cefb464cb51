#include <malloc.h>

#include "cli/util/terminal.h"
#include "fixtures.h"
#include "simdjson_baseline.h"
#include "suites.h"

struct job {
    const struct plugin *lib;
    struct text json;
};

/* The two calls that osfilter_nodes_parse() is made of. */
osfilter_nodes *parse_nodes(const struct plugin *lib, struct text json)
{
    osfilter_nodes *nodes;
    osfilter_error error;
    require(lib->nodes_new(&nodes, &error) == OSFILTER_OK &&
                lib->nodes_add(nodes, json.data, json.len, &error) == OSFILTER_OK,
            "nodes", error.message);
    return nodes;
}

osfilter_pod *parse_pod(const struct plugin *lib, struct text json, const osfilter_options *options)
{
    osfilter_pod *pod;
    osfilter_error error;
    require(lib->pod_parse(json.data, json.len, options, &pod, &error) == OSFILTER_OK, "pod",
            error.message);
    return pod;
}

/* Each side frees what it made, inside its time. */

static void run_nodes_parse(void *state)
{
    const struct job *job = state;
    job->lib->nodes_free(parse_nodes(job->lib, job->json));
}

static void run_pod_parse(void *state)
{
    const struct job *job = state;
    job->lib->pod_free(parse_pod(job->lib, job->json, NULL));
}

static void run_jansson(void *state)
{
    const struct job *job = state;
    json_t *tree = json_loadb(job->json.data, job->json.len, 0, NULL);
    require(tree, "jansson", "it cannot parse the input");
    json_decref(tree);
}

long count_windows_nodes(const struct plugin *lib, struct text json, size_t *count)
{
    long windows = 0;
    osfilter_nodes *nodes = parse_nodes(lib, json);
    *count = lib->nodes_count(nodes);
    for (size_t i = 0; i < *count; i++)
        windows += strcmp(lib->nodes_os(nodes, i, NULL), "windows") == 0;
    lib->nodes_free(nodes);
    return windows;
}

static long jansson_windows_nodes(struct text json)
{
    long windows = 0;
    json_t *tree = json_loadb(json.data, json.len, 0, NULL);
    json_t *items = json_object_get(tree, "items");
    for (size_t i = 0; i < json_array_size(items); i++) {
        const char *os = "";
        json_unpack(json_array_get(items, i), "{s{s{ss}}}", "status", "nodeInfo", "operatingSystem",
                    &os);
        windows += strcmp(os, "windows") == 0;
    }
    json_decref(tree);
    return windows;
}

void bench_nodes_parse(struct bench *bench, const char *name, struct text nodes)
{
    if (!is_wanted(bench, name))
        return;
    struct job job = { &bench->lib, nodes };
    struct work work = { .name = name, .bytes = nodes.len };
    const struct side ours = { "osfilter_nodes_parse", run_nodes_parse, &job };
    long windows = count_windows_nodes(&bench->lib, nodes, &work.nodes);

#ifdef HAVE_SIMDJSON
    /* The baselines read nodeInfo alone, which a user's virtual nodes may lack. */
    struct simdjson_job *simdjson = simdjson_job_new(nodes.data, nodes.len);
    bool agrees = simdjson_dom_windows_nodes(simdjson) == windows &&
                  simdjson_on_demand_windows_nodes(simdjson) == windows;
    require(agrees || bench->has_users_files, name, "simdjson finds other nodes");
    if (agrees)
        measure(bench, work,
                (struct side[]){ ours,
                                 { "simdjson DOM", simdjson_run_dom, simdjson },
                                 { "simdjson on-demand", simdjson_run_on_demand, simdjson },
                                 { 0 } });
    else
        inform("%s: simdjson is left out, as its baseline reads these nodes otherwise", name);
    simdjson_job_free(simdjson);
#endif

    /* jansson runs apart: the millions of blocks that it frees slow whoever is next. */
    require(jansson_windows_nodes(nodes) == windows || bench->has_users_files, name,
            "jansson finds other nodes");
    measure(bench, work, (struct side[]){ ours, { "json_loadb", run_jansson, &job }, { 0 } });
    malloc_trim(0);
}

void bench_pod_parse(struct bench *bench, const char *name, struct text pod)
{
    if (!is_wanted(bench, name))
        return;
    struct job job = { &bench->lib, pod };
    run_pod_parse(&job);
    run_jansson(&job);
    measure(bench, (struct work){ name, 0, pod.len },
            (struct side[]){ { "osfilter_pod_parse", run_pod_parse, &job },
                             { "json_loadb", run_jansson, &job },
                             { 0 } });
}

static size_t heap_in_use(void)
{
    struct mallinfo2 heap = mallinfo2();
    return heap.uordblks + heap.hblkhd;
}

void bench_memory(struct bench *bench, const char *name, struct text nodes)
{
    if (!is_wanted(bench, name))
        return;
    size_t before = heap_in_use();
    osfilter_nodes *set = parse_nodes(&bench->lib, nodes);
    size_t bytes = heap_in_use() - before;
    size_t count = bench->lib.nodes_count(set);
    json_array_append_new(bench->memory,
                          json_pack("{ss sI sI}", "work", name, "nodes", (json_int_t)count,
                                    "bytes_per_node", (json_int_t)(bytes / count)));
    bench->lib.nodes_free(set);
}

/* ---- Messages -------------------------------------------------------------------------------- */

static osfilter_reply *answer_filter(const struct job *job)
{
    osfilter_reply *reply;
    job->lib->extender_filter(job->json.data, job->json.len, NULL, NULL, 0, &reply, NULL);
    return reply;
}

static void run_full_request(void *state)
{
    const struct job *job = state;
    job->lib->reply_free(answer_filter(job));
}

void bench_full_request(struct bench *bench, const char *name, struct text pod, struct text nodes)
{
    if (!is_wanted(bench, name))
        return;
    struct buffer request = { 0 };
    buffer_printf(&request, "{\"Pod\":%.*s,\"Nodes\":%.*s,\"NodeNames\":null}", TEXT_ARGS(pod),
                  TEXT_ARGS(nodes));
    struct job ours = { &bench->lib, buffer_text(&request) }, parse = { &bench->lib, nodes };
    struct work work = { .name = name, .bytes = request.len };

    osfilter_reply *reply = answer_filter(&ours);
    require((long)bench->lib.reply_count(reply, OSFILTER_FITS) ==
                count_windows_nodes(&bench->lib, nodes, &work.nodes),
            name, "the reply keeps other nodes");
    bench->lib.reply_free(reply);
    measure(bench, work,
            (struct side[]){ { "osfilter_extender_filter", run_full_request, &ours },
                             { "osfilter_nodes_parse", run_nodes_parse, &parse },
                             { 0 } });
    buffer_free(&request);
}

static void run_admission(void *state)
{
    const struct job *job = state;
    osfilter_reply *reply;
    job->lib->admission_review(job->json.data, job->json.len, NULL, 0, &reply, NULL);
    require(strcmp(job->lib->reply_outcome(reply), "patched") == 0, "admission",
            "it did not patch");
    job->lib->reply_free(reply);
}

void bench_admission(struct bench *bench, const char *name)
{
    if (!is_wanted(bench, name))
        return;
    struct buffer review = { 0 };
    write_recorded(&review, "admission-pod.json", NULL);
    struct job job = { &bench->lib, buffer_text(&review) };
    run_admission(&job);
    run_jansson(&job);
    measure(bench, (struct work){ name, 0, review.len },
            (struct side[]){ { "osfilter_admission_review", run_admission, &job },
                             { "json_loadb", run_jansson, &job },
                             { 0 } });
    buffer_free(&review);
}
