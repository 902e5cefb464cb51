/* Prometheus's text format. Any thread may count. Label values are words from fixed tables, or
 * platforms as the library spells them, and never users' text. So they are few and need no escaping. */
#ifndef CLI_SERVER_METRICS_H
#define CLI_SERVER_METRICS_H

#include <pthread.h>
#include <stdint.h>

#include "common/buffer.h"

enum {
    MAX_LABELS = 3,
    MAX_SERIES = 96,
    BUCKET_COUNT = 12,
};

struct labels {
    const char *items[MAX_LABELS]; /* NULL past the last */
};

struct series {
    struct labels values;
    uint64_t count;
    double sum;
    uint64_t buckets[BUCKET_COUNT];
};

/* A counter, or a histogram of seconds. Define one with METRIC(). */
struct metric {
    const char *name;
    const char *help;
    struct labels keys;
    pthread_mutex_t lock;
    size_t series_count;
    struct series series[MAX_SERIES];
};

#define LABELS(...) ((struct labels){ { __VA_ARGS__ } })
#define METRIC(name, help, ...)                                    \
    {                                                              \
        name, help, { { __VA_ARGS__ } }, PTHREAD_MUTEX_INITIALIZER \
    }

/* Adding 0 makes a series show from the start, so that its first increase can be seen. */
void counter_add(struct metric *counter, struct labels values, uint64_t amount);
void counter_write(struct metric *counter, struct buffer *out);

void histogram_observe(struct metric *histogram, struct labels values, double seconds);
void histogram_write(struct metric *histogram, struct buffer *out);

/* The HELP and TYPE lines, for a metric whose samples the caller writes. */
void metric_write_heading(struct buffer *out, const char *name, const char *type, const char *help);
void gauge_write(struct buffer *out, const char *name, const char *help, double value);
void total_write(struct buffer *out, const char *name, const char *help, uint64_t total);

#endif
