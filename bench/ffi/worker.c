/* The C side of compare_languages.py. */
#include <err.h>
#include <fcntl.h>
#include <osfilter.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

static osfilter_text map_file(const char *path)
{
    int file = open(path, O_RDONLY);
    size_t len = (size_t)lseek(file, 0, SEEK_END);
    const char *data = mmap(NULL, len, PROT_READ, MAP_PRIVATE, file, 0);
    if (data == MAP_FAILED)
        errx(1, "cannot read %s", path);
    return (osfilter_text){ data, len };
}

static osfilter_nodes *load_nodes(const char *path)
{
    const osfilter_text json = map_file(path);
    osfilter_nodes *nodes;
    if (osfilter_nodes_parse(json.data, json.len, &nodes, NULL) != OSFILTER_OK)
        errx(1, "cannot read %s", path);
    return nodes;
}

/* Returns how many have a finding. */
static size_t assess_lines(osfilter_text pods)
{
    size_t count = 0;
    for (const char *line = pods.data, *end;
         (end = memchr(line, '\n', pods.len - (size_t)(line - pods.data))); line = end + 1) {
        osfilter_pod *pod;
        osfilter_assessment *assessment;
        if (osfilter_pod_parse(line, (size_t)(end - line), NULL, &pod, NULL) != OSFILTER_OK ||
            osfilter_pod_assess(pod, NULL, &assessment, NULL) != OSFILTER_OK)
            errx(1, "cannot assess a pod");
        count += assessment->finding_count > 0;
        osfilter_assessment_free(assessment);
        osfilter_pod_free(pod);
    }
    return count;
}

int main(int argc, char **argv)
{
    osfilter_pod *pod;
    if (argc < 3 || osfilter_pod_parse(argv[1], strlen(argv[1]), NULL, &pod, NULL) != OSFILTER_OK)
        errx(1, "expected a pod, and the path of a node list");
    osfilter_nodes *nodes = load_nodes(argv[2]);
    size_t count = osfilter_nodes_count(nodes);
    osfilter_verdict *verdicts = calloc(count, 1);
    if (!verdicts)
        errx(1, "out of memory");

    const osfilter_text pods = argc > 3 ? map_file(argv[3]) : (osfilter_text){ "", 0 };
    char line[64];
    while (fgets(line, sizeof line, stdin)) {
        struct timespec start, end;
        long calls = strtol(line + strcspn(line, " "), NULL, 10);
        const bool assesses = strncmp(line, "assess ", strlen("assess ")) == 0;
        size_t found = 0;
        clock_gettime(CLOCK_MONOTONIC, &start);
        if (assesses)
            while (calls-- > 0)
                found = assess_lines(pods);
        else
            while (calls-- > 0)
                osfilter_filter(pod, nodes, verdicts, count);
        clock_gettime(CLOCK_MONOTONIC, &end);

        for (size_t i = 0; !assesses && i < count; i++)
            found += verdicts[i] == OSFILTER_FITS;
        printf("%lld %zu\n",
               (end.tv_sec - start.tv_sec) * 1000000000LL + end.tv_nsec - start.tv_nsec, found);
        fflush(stdout);
    }
    free(verdicts);
    return 0;
}
