#include <stdlib.h>

#include "cli/util/terminal.h"
#include "suites.h"

struct job {
    const struct plugin *lib;
    osfilter_pod *pod;
    osfilter_nodes *nodes;
    size_t count;
    osfilter_verdict *verdicts;
    osfilter_verdict *copy;

    /* The plain loop's own data. It checks one OS name, which is less than the rule does. */
    const char *wanted_os;
    char **node_os;
    bool *fits;
};

static void run_filter(void *state)
{
    const struct job *job = state;
    job->lib->filter(job->pod, job->nodes, job->verdicts, job->count);
}

static void run_memcpy(void *state)
{
    const struct job *job = state;
    memcpy(job->copy, job->verdicts, job->count);
}

static void run_plain_loop(void *state)
{
    const struct job *job = state;
    for (size_t i = 0; i < job->count; i++)
        job->fits[i] = strcmp(job->node_os[i], job->wanted_os) == 0;
}

/* A user's pod may ask for more than one OS name, and the loop is then no baseline for it. */
static bool plain_loop_agrees(struct job *job)
{
    static const char *const systems[] = { "windows", "linux" };
    for (size_t s = 0; s < COUNT_OF(systems); s++) {
        job->wanted_os = systems[s];
        run_plain_loop(job);
        size_t i = 0;
        while (i < job->count && job->fits[i] == (job->verdicts[i] == OSFILTER_FITS))
            i++;
        if (i == job->count)
            return true;
    }
    return false;
}

void bench_filter(struct bench *bench, const char *name, struct text pod, struct text nodes,
                  const osfilter_options *options)
{
    if (!is_wanted(bench, name))
        return;
    const struct plugin *lib = &bench->lib;
    struct job job = { .lib = lib,
                       .pod = parse_pod(lib, pod, options),
                       .nodes = parse_nodes(lib, nodes) };
    job.count = lib->nodes_count(job.nodes);
    job.verdicts = malloc(job.count);
    job.copy = malloc(job.count);
    job.fits = malloc(job.count);
    job.node_os = calloc(job.count, sizeof *job.node_os);
    require(job.verdicts && job.copy && job.fits && job.node_os, name, "out of memory");
    for (size_t i = 0; i < job.count; i++) {
        job.node_os[i] = strdup(lib->nodes_os(job.nodes, i, NULL));
        require(job.node_os[i], name, "out of memory");
    }

    require(lib->filter(job.pod, job.nodes, job.verdicts, job.count) == OSFILTER_OK, name,
            "osfilter_filter failed");
    run_memcpy(&job);
    bool has_loop = plain_loop_agrees(&job);
    require(has_loop || bench->has_users_files, name, "the plain loop gives other verdicts");
    if (!has_loop)
        inform("%s: the plain loop is left out, as this pod asks for more than an OS", name);
    measure(bench, (struct work){ name, job.count, 0 },
            (struct side[]){ { "osfilter_filter", run_filter, &job },
                             { "memcpy", run_memcpy, &job },
                             { has_loop ? "strcmp loop" : NULL, run_plain_loop, &job },
                             { 0 } });

    for (size_t i = 0; i < job.count; i++)
        free(job.node_os[i]);
    free(job.node_os);
    free(job.fits);
    free(job.copy);
    free(job.verdicts);
    lib->nodes_free(job.nodes);
    lib->pod_free(job.pod);
}
