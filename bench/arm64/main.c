/* osfilter-bench-arm64 PORTABLE_LIBRARY: the instructions that the NEON path and its baselines take
 * under qemu. An emulator's time would say nothing of a real processor's. */
#include <stdio.h>

#include "../fixtures.h"
#include "../simdjson_baseline.h"
#include "../suites.h"
#include "cli/util/table.h"
#include "cli/util/terminal.h"
#include "counter.h"

enum {
    FILTERED_NODES = 5000,
    PARSED_NODES = 500, /* 3 MB; qemu is slow, and a count has no noise to average out */
    HANDFUL = 4,
};

static volatile uint64_t *counter;
static struct plugin neon, portable;
static struct table table;

/* Of the second call, since the first may bind symbols and take memory. */
static NEVER_INLINE uint64_t count_instructions(void (*run)(void *), void *state)
{
    run(state);
    uint64_t before = *counter;
    run(state);
    return *counter - before;
}

static void run_known_loop(void *rounds)
{
#ifdef __aarch64__
    uint64_t left = *(const uint64_t *)rounds;
    __asm__ volatile("1: subs %0, %0, 1\n b.ne 1b" : "+r"(left) : : "cc");
#else
    (void)rounds;
#endif
}

static void check_counter(void)
{
    uint64_t few = 1000, many = 3000;
    require(counter && count_instructions(run_known_loop, &many) ==
                           count_instructions(run_known_loop, &few) + 2 * (many - few),
            "the counter", "it miscounts a loop of two instructions; run ./dev bench arm64");
}

static void add_row(const char *work, uint64_t ours, const char *baseline, uint64_t theirs)
{
    char ratio[32];
    snprintf(ratio, sizeof ratio, "%.3f", (double)ours / (double)theirs);
    table_cell(&table, text_of(work));
    table_count(&table, ours);
    table_cell(&table, text_of(baseline));
    table_count(&table, theirs);
    table_cell(&table, text_of(ratio));
    table_end_row(&table);
}

/* One library's pod, nodes and verdicts. */
struct job {
    const struct plugin *lib;
    struct text nodes_json;
    osfilter_pod *pod;
    osfilter_nodes *nodes;
    osfilter_verdict verdicts[FILTERED_NODES];
};

static void run_filter(void *state)
{
    struct job *job = state;
    require(job->lib->filter(job->pod, job->nodes, job->verdicts, FILTERED_NODES) == OSFILTER_OK,
            "filter", "osfilter_filter failed");
}

static void run_parse(void *state)
{
    const struct job *job = state;
    job->lib->nodes_free(parse_nodes(job->lib, job->nodes_json));
}

/* Counts `run` on both paths, once they have given the same verdicts. Returns NEON's count. */
static uint64_t compare_paths(const char *work, void (*run)(void *), const char *pod_members,
                              struct text nodes)
{
    struct buffer pod = { 0 };
    write_pod_with(&pod, pod_members);
    struct job jobs[] = { { &neon, nodes }, { &portable, nodes } };
    uint64_t counts[COUNT_OF(jobs)];
    for (size_t i = 0; i < COUNT_OF(jobs); i++) {
        struct job *job = &jobs[i];
        job->pod = parse_pod(job->lib, buffer_text(&pod), NULL);
        job->nodes = parse_nodes(job->lib, nodes);
        run_filter(job);
        counts[i] = count_instructions(run, job);
        job->lib->nodes_free(job->nodes);
        job->lib->pod_free(job->pod);
    }
    require(memcmp(jobs[0].verdicts, jobs[1].verdicts, FILTERED_NODES) == 0, work,
            "the verdicts differ");
    add_row(work, counts[0], "portable", counts[1]);
    buffer_free(&pod);
    return counts[0];
}

static void count_filtering(const char *work, const char *pod_members, size_t platforms)
{
    struct buffer nodes = { 0 };
    write_nodes(&nodes, FILTERED_NODES, platforms, BARE);
    compare_paths(work, run_filter, pod_members, buffer_text(&nodes));
    buffer_free(&nodes);
}

static void count_parsing(const char *work, struct text nodes)
{
    uint64_t ours = compare_paths(work, run_parse, "", nodes);
    size_t count;
    struct simdjson_job *job = simdjson_job_new(nodes.data, nodes.len);
    long windows = count_windows_nodes(&neon, nodes, &count);
    require(simdjson_dom_windows_nodes(job) == windows &&
                simdjson_on_demand_windows_nodes(job) == windows,
            work, "simdjson finds other nodes");
    add_row(work, ours, "simdjson DOM", count_instructions(simdjson_run_dom, job));
    add_row(work, ours, "simdjson on-demand", count_instructions(simdjson_run_on_demand, job));
    simdjson_job_free(job);
}

int main(int argc, char **argv)
{
    counter = map_counter();
    check_counter();
    if (argc != 2 || !plugin_load(&neon, NULL) || !plugin_load(&portable, argv[1]))
        abandon("the libraries", "give the path of a portable build");
    require(strcmp(neon.vector_path(), "neon") == 0 &&
                strcmp(portable.vector_path(), "portable") == 0 && simdjson_takes_path("arm64"),
            "the libraries", "one is not on the path that it stands for");

    table_row(&table,
              (const char *[]){ "WORK", "NEON", "BASELINE", "INSTRUCTIONS", "RATIO", NULL });
    count_filtering("filter, 4 platforms", "", HANDFUL);
    count_filtering("filter, 4 platforms, affinity", OS_AFFINITY, HANDFUL);
    count_filtering("filter, 64 platforms", "", 64);
    count_filtering("filter, 64 platforms, affinity", OS_AFFINITY, 64);

    struct buffer compact = { 0 }, indented = { 0 }, out = { 0 };
    write_nodes(&compact, PARSED_NODES, HANDFUL, REALISTIC);
    write_indented(&indented, buffer_text(&compact));
    count_parsing("parse nodes, compact", buffer_text(&compact));
    count_parsing("parse nodes, indented", buffer_text(&indented));
    buffer_free(&compact);
    buffer_free(&indented);
    plugin_unload(&neon);
    plugin_unload(&portable);

    buffer_printf(&out, "Instructions under qemu, to filter %d nodes or parse %d.\n\n",
                  FILTERED_NODES, PARSED_NODES);
    table_finish(&table, &out);
    return print_buffer(&out) ? 0 : 2;
}
