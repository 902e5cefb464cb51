/* The C side of compare_languages.py. */
#include <err.h>
#include <fcntl.h>
#include <osfilter.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

static osfilter_nodes *load_nodes(const char *path)
{
    int file = open(path, O_RDONLY);
    size_t len = (size_t)lseek(file, 0, SEEK_END);
    const char *json = mmap(NULL, len, PROT_READ, MAP_PRIVATE, file, 0);
    osfilter_nodes *nodes;
    if (json == MAP_FAILED || osfilter_nodes_parse(json, len, &nodes, NULL) != OSFILTER_OK)
        errx(1, "cannot read %s", path);
    return nodes;
}

int main(int argc, char **argv)
{
    osfilter_pod *pod;
    if (argc != 3 || osfilter_pod_parse(argv[1], strlen(argv[1]), NULL, &pod, NULL) != OSFILTER_OK)
        errx(1, "expected a pod, and the path of a node list");
    osfilter_nodes *nodes = load_nodes(argv[2]);
    size_t count = osfilter_nodes_count(nodes);
    osfilter_verdict *verdicts = calloc(count, 1);
    if (!verdicts)
        errx(1, "out of memory");

    char line[64];
    while (fgets(line, sizeof line, stdin)) {
        struct timespec start, end;
        long calls = strtol(line + strcspn(line, " "), NULL, 10);
        clock_gettime(CLOCK_MONOTONIC, &start);
        while (calls-- > 0)
            osfilter_filter(pod, nodes, verdicts, count);
        clock_gettime(CLOCK_MONOTONIC, &end);

        size_t fitting = 0;
        for (size_t i = 0; i < count; i++)
            fitting += verdicts[i] == OSFILTER_FITS;
        printf("%lld %zu\n",
               (end.tv_sec - start.tv_sec) * 1000000000LL + end.tv_nsec - start.tv_nsec, fitting);
        fflush(stdout);
    }
    free(verdicts);
    return 0;
}
