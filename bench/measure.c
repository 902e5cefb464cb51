#include "measure.h"

#include <stdlib.h>
#include <time.h>

#include "cli/util/terminal.h"

enum {
    MOST_SIDES = 6,
    MOST_SAMPLES = 2000,
    FEWEST_SAMPLES = 3,
    SHORTEST_SAMPLE_NS = 20000, /* long enough to make the clock's own cost negligible */
};

struct samples {
    size_t calls_each;
    double spent_ns;
    size_t count;
    double ns[MOST_SAMPLES];
};

void abandon(const char *work, const char *fault)
{
    complain("%s: %s", work, fault);
    exit(1);
}

bool is_wanted(const struct bench *bench, const char *name)
{
    return !bench->only || strstr(name, bench->only);
}

static double now_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e9 + (double)now.tv_nsec;
}

static double time_calls(const struct side *side, size_t calls)
{
    double start = now_ns();
    for (size_t i = 0; i < calls; i++)
        side->run(side->state);
    return now_ns() - start;
}

/* Warms the side up, too. The caller's check of its answer has already run it once. */
static size_t calls_for_a_sample(const struct side *side)
{
    size_t calls = 1;
    while (time_calls(side, calls) < SHORTEST_SAMPLE_NS)
        calls *= 2;
    return calls;
}

static bool take_sample(const struct side *side, struct samples *samples, double seconds)
{
    if (samples->count == MOST_SAMPLES ||
        (samples->count >= FEWEST_SAMPLES && samples->spent_ns > seconds * 1e9))
        return false;
    double ns = time_calls(side, samples->calls_each);
    samples->spent_ns += ns;
    samples->ns[samples->count++] = ns / (double)samples->calls_each;
    return true;
}

static int compare(const void *a, const void *b)
{
    double x = *(const double *)a, y = *(const double *)b;
    return (x > y) - (x < y);
}

static double percentile(const struct samples *samples, size_t percent)
{
    return samples->ns[(samples->count * percent + 99) / 100 - 1];
}

static json_t *summarise(const struct side *side, const struct samples *samples)
{
    return json_pack("{ss sf sf sI}", "name", side->name, "median_ns", percentile(samples, 50),
                     "p99_ns", percentile(samples, 99), "samples", (json_int_t)samples->count);
}

void measure(struct bench *bench, struct work work, const struct side *sides)
{
    static struct samples samples[MOST_SIDES];
    size_t count = 0;
    for (; count < MOST_SIDES && sides[count].name; count++)
        samples[count] = (struct samples){ .calls_each = calls_for_a_sample(&sides[count]) };

    for (bool goes_on = true; goes_on;) {
        goes_on = false;
        for (size_t i = 0; i < count; i++)
            goes_on |= take_sample(&sides[i], &samples[i], bench->seconds);
    }

    for (size_t i = 0; i < count; i++)
        qsort(samples[i].ns, samples[i].count, sizeof(double), compare);
    for (size_t i = 1; i < count; i++)
        json_array_append_new(bench->results,
                              json_pack("{ss sI sI so so sf}", "work", work.name, "nodes",
                                        (json_int_t)work.nodes, "bytes", (json_int_t)work.bytes,
                                        "ours", summarise(&sides[0], &samples[0]), "baseline",
                                        summarise(&sides[i], &samples[i]), "speedup",
                                        percentile(&samples[i], 50) / percentile(&samples[0], 50)));
}
