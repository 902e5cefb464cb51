#include "cli/server/metrics.h"

static const double bucket_bounds[BUCKET_COUNT] = {
    0.0001, 0.00025, 0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.1, 0.25, 1, 5,
};

static bool labels_equal(struct labels a, struct labels b)
{
    for (size_t i = 0; i < MAX_LABELS && a.items[i]; i++)
        if (strcmp(a.items[i], b.items[i]) != 0)
            return false;
    return true;
}

/* NULL if the table is full. */
static struct series *series_of(struct metric *metric, struct labels values)
{
    for (size_t i = 0; i < metric->series_count; i++)
        if (labels_equal(metric->series[i].values, values))
            return &metric->series[i];
    if (metric->series_count == MAX_SERIES)
        return NULL;
    metric->series[metric->series_count].values = values;
    return &metric->series[metric->series_count++];
}

void counter_add(struct metric *counter, struct labels values, uint64_t amount)
{
    pthread_mutex_lock(&counter->lock);
    struct series *series = series_of(counter, values);
    if (series)
        series->count += amount;
    pthread_mutex_unlock(&counter->lock);
}

void histogram_observe(struct metric *histogram, struct labels values, double seconds)
{
    pthread_mutex_lock(&histogram->lock);
    struct series *series = series_of(histogram, values);
    if (series) {
        series->count++;
        series->sum += seconds;
        for (size_t i = 0; i < BUCKET_COUNT; i++)
            series->buckets[i] += seconds <= bucket_bounds[i];
    }
    pthread_mutex_unlock(&histogram->lock);
}

void metric_write_heading(struct buffer *out, const char *name, const char *type, const char *help)
{
    buffer_printf(out, "# HELP %s %s\n# TYPE %s %s\n", name, help, name, type);
}

void gauge_write(struct buffer *out, const char *name, const char *help, double value)
{
    metric_write_heading(out, name, "gauge", help);
    buffer_printf(out, "%s %.15g\n", name, value);
}

void total_write(struct buffer *out, const char *name, const char *help, uint64_t total)
{
    metric_write_heading(out, name, "counter", help);
    buffer_printf(out, "%s %llu\n", name, (unsigned long long)total);
}

/* Leaves the braces open. */
static void start_sample(const struct metric *metric, const char *suffix,
                         const struct series *series, struct buffer *out)
{
    buffer_printf(out, "%s%s{", metric->name, suffix);
    for (size_t i = 0; i < MAX_LABELS && metric->keys.items[i]; i++) {
        buffer_put_separator(out);
        buffer_printf(out, "%s=\"%s\"", metric->keys.items[i], series->values.items[i]);
    }
}

void counter_write(struct metric *counter, struct buffer *out)
{
    metric_write_heading(out, counter->name, "counter", counter->help);
    pthread_mutex_lock(&counter->lock);
    for (size_t i = 0; i < counter->series_count; i++) {
        start_sample(counter, "", &counter->series[i], out);
        buffer_printf(out, "} %llu\n", (unsigned long long)counter->series[i].count);
    }
    pthread_mutex_unlock(&counter->lock);
}

void histogram_write(struct metric *histogram, struct buffer *out)
{
    metric_write_heading(out, histogram->name, "histogram", histogram->help);
    pthread_mutex_lock(&histogram->lock);
    for (size_t i = 0; i < histogram->series_count; i++) {
        const struct series *series = &histogram->series[i];
        for (size_t b = 0; b < BUCKET_COUNT; b++) {
            start_sample(histogram, "_bucket", series, out);
            buffer_printf(out, ",le=\"%g\"} %llu\n", bucket_bounds[b],
                          (unsigned long long)series->buckets[b]);
        }
        start_sample(histogram, "_bucket", series, out);
        buffer_printf(out, ",le=\"+Inf\"} %llu\n", (unsigned long long)series->count);
        start_sample(histogram, "_sum", series, out);
        buffer_printf(out, "} %.9g\n", series->sum);
        start_sample(histogram, "_count", series, out);
        buffer_printf(out, "} %llu\n", (unsigned long long)series->count);
    }
    pthread_mutex_unlock(&histogram->lock);
}
