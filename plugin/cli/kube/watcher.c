#include "cli/kube/watcher.h"

#include <malloc.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "cli/kube/api.h"
#include "cli/kube/events.h"
#include "cli/server/metrics.h"
#include "cli/util/clock.h"
#include "cli/util/file_time.h"
#include "cli/util/terminal.h"
#include "common/span.h"

enum {
    PAGE_SIZE = 500,
    /* A page is held whole, and the webhook has little memory to spare. */
    DETAILED_CACHE_PAGE_SIZE = 100,
    LIST_SILENCE_SECONDS = 65, /* the API server gives up on a request after 60 */
    /* A quiet watch looks like a dead one until it ends on time, so it is kept short. */
    WATCH_SECONDS = 30,
    WATCH_SILENCE_SECONDS = WATCH_SECONDS + 5,
};

struct watcher {
    struct node_cache *cache;
    const char *if_forbidden;
    const char *kubeconfig;
    struct timespec kubeconfig_time; /* of the last attempt to load it */
    double next_load_attempt;        /* 0 unless that failed */
    pthread_t thread;
    atomic_bool is_stopping;
    atomic_uint_fast64_t lists;
    atomic_uint_fast64_t failures;

    struct api api;
    struct buffer version; /* to watch from; empty when a list is needed */
    struct buffer problem;
    struct buffer page;
    struct events events;
    double watch_start;
};

static bool is_stopping(void *context)
{
    struct watcher *w = context;
    return atomic_load(&w->is_stopping);
}

/* ---- List ------------------------------------------------------------------------------------ */

static bool receive_page(void *context, struct text piece)
{
    struct watcher *w = context;
    return buffer_append(&w->page, piece.data, piece.len);
}

static void set_text(struct buffer *buffer, struct text text)
{
    buffer->len = 0;
    buffer_append(buffer, text.data, text.len);
}

static bool add_page(struct watcher *w, osfilter_nodes *nodes, struct buffer *next_page)
{
    struct text page = buffer_text(&w->page);
    struct source source;
    source_open(&source, page.data, page.len);
    if (w->cache->lib->nodes_add(nodes, page.data, page.len, &source.error) == OSFILTER_OK) {
        struct span metadata =
            span_member(&source, (struct span){ page.data, page.len }, "metadata");
        set_text(next_page, span_member_string(&source, metadata, "continue"));
        set_text(&w->version, span_member_string(&source, metadata, "resourceVersion"));
        if (w->version.len == 0)
            source_fail(&source, page.data, OSFILTER_ERROR_FIELD, "it has no resourceVersion");
        if (next_page->failed)
            source_fail_memory(&source);
    }

    osfilter_error error;
    if (source_close(&source, &error) == OSFILTER_OK)
        return true;
    buffer_puts(&w->problem, "a page cannot be read: ");
    error_describe(&error, &w->problem);
    return false;
}

/* With no resourceVersion the list is consistent, and never older than what we had. */
static bool list_pages(struct watcher *w, osfilter_nodes *nodes, struct api_result *result)
{
    const struct http_request request = {
        .silence_limit = LIST_SILENCE_SECONDS,
        .receive = receive_page,
        .should_end = is_stopping,
        .context = w,
    };
    struct buffer path = { 0 }, next_page = { 0 };
    bool is_fine;
    do {
        path.len = w->page.len = 0;
        buffer_printf(&path, "/api/v1/nodes?limit=%d",
                      w->cache->is_detailed ? DETAILED_CACHE_PAGE_SIZE : PAGE_SIZE);
        if (next_page.len > 0)
            url_put_parameter(&path, "continue", buffer_text(&next_page));
        *result = api_get(&w->api, buffer_string(&path), request, &w->problem);
        is_fine = result->outcome == HTTP_DONE && add_page(w, nodes, &next_page);
    } while (is_fine && next_page.len > 0);
    buffer_free(&path);
    buffer_free(&next_page);
    buffer_free(&w->page);
    return is_fine;
}

static bool list(struct watcher *w, struct api_result *result)
{
    const struct plugin *lib = w->cache->lib;
    osfilter_nodes *nodes;
    const osfilter_status status =
        (w->cache->is_detailed ? lib->nodes_new_detailed : lib->nodes_new)(&nodes, NULL);
    const bool is_complete = status == OSFILTER_OK && list_pages(w, nodes, result);
    if (is_complete) {
        size_t count = lib->nodes_count(nodes);
        node_cache_replace(w->cache, nodes);
        atomic_fetch_add(&w->lists, 1);
        inform("listed %zu nodes", count);
    } else {
        lib->nodes_free(nodes);
        w->version.len = 0;
    }
    malloc_trim(0);
    return is_complete;
}

/* ---- Watch ----------------------------------------------------------------------------------- */

static bool receive_events(void *context, struct text piece)
{
    struct watcher *w = context;
    return events_receive(&w->events, piece);
}

/* A node that the scheduler knows and we do not may mean a dead watch. Starting it again on a new
 * connection costs little and misses nothing. */
static bool should_end_watch(void *context)
{
    const double shortest_watch = 2;
    struct watcher *w = context;
    return is_stopping(w) || (clock_now() - w->watch_start > shortest_watch &&
                              node_cache_take_unknown_node_seen(w->cache));
}

/* A server that was away may be back with other data, of which our version says nothing. */
static bool must_list_again(const struct watcher *w, const struct api_result *result)
{
    long status = result->outcome == HTTP_REFUSED ? result->status : w->events.error_code;
    bool is_temporary = status == 401 || status == 403 || status == 429;
    bool was_refused = result->outcome == HTTP_REFUSED || result->outcome == HTTP_ENDED;
    bool was_away = result->status == 0;
    return was_away || (was_refused && !is_temporary);
}

static bool watch(struct watcher *w, struct api_result *result)
{
    struct buffer path = { 0 };
    buffer_printf(&path, "/api/v1/nodes?watch=true&allowWatchBookmarks=true&timeoutSeconds=%d",
                  WATCH_SECONDS);
    url_put_parameter(&path, "resourceVersion", buffer_text(&w->version));
    const struct http_request request = {
        .silence_limit = WATCH_SILENCE_SECONDS,
        .receive = receive_events,
        .should_end = should_end_watch,
        .context = w,
    };
    w->events = (struct events){ w->cache, &w->version, &w->problem };
    w->watch_start = clock_now();
    *result = api_get(&w->api, buffer_string(&path), request, &w->problem);

    if (result->outcome == HTTP_DONE && !events_are_whole(&w->events))
        buffer_puts(&w->problem, "the stream ended inside an event");
    else if (result->outcome == HTTP_DONE && clock_now() - w->watch_start >= 1)
        node_cache_mark_current(w->cache);
    else if (result->outcome == HTTP_DONE && w->events.count == 0)
        buffer_puts(&w->problem, "the stream ended at once");

    bool is_fine = w->problem.len == 0;
    if (!is_fine && must_list_again(w, result))
        w->version.len = 0;
    events_release(&w->events);
    buffer_free(&path);
    return is_fine;
}

/* ---- Recovery -------------------------------------------------------------------------------- */

/* A failed load is tried again, since the fault may be in a file that the kubeconfig names. */
static bool should_reload(const struct watcher *w)
{
    bool is_retry_due = w->next_load_attempt > 0 && clock_now() > w->next_load_attempt;
    return file_has_changed(w->kubeconfig,
                            is_retry_due ? (struct timespec){ 0 } : w->kubeconfig_time);
}

static bool load_access(struct watcher *w)
{
    const double seconds_between_attempts = 5;
    w->kubeconfig_time = file_modified_at(w->kubeconfig);
    if (!api_open(&w->api, w->kubeconfig)) {
        w->next_load_attempt = clock_now() + seconds_between_attempts;
        return false;
    }
    w->next_load_attempt = 0;
    w->version.len = 0; /* It may name another cluster now. */
    return true;
}

/* Doubles from a tenth of a second, with jitter, and stays well under two. */
static double delay_after(unsigned failures, double retry_after)
{
    const double longest_retry_after = 60;
    double jitter = (double)(clock_timespec(clock_now()).tv_nsec % 1000) / 5000;
    double delay = (failures < 5 ? 0.05 * (1U << failures) : 1.4) * (1 + jitter);
    if (retry_after > delay)
        return retry_after < longest_retry_after ? retry_after : longest_retry_after;
    return delay;
}

static void pause_for(struct watcher *w, double seconds)
{
    const struct timespec tick = clock_timespec(0.02);
    for (double end = clock_now() + seconds; clock_now() < end && !is_stopping(w);)
        nanosleep(&tick, NULL);
}

static void *run(void *context)
{
    enum {
        SETTLED_SECONDS = 5,
        FAILURES_ALL_LOGGED = 3,
        FAILURES_BETWEEN_LOGS = 20,
        FORBIDDEN_SECONDS = 60,
    };

    struct watcher *w = context;
    unsigned failures = 0; /* consecutive; a list does not reset it, or list and 410 would spin */
    bool has_logged_forbidden = false;
    while (!is_stopping(w)) {
        /* kubeadm renews the certificate inside the scheduler's kubeconfig. */
        if (should_reload(w) && load_access(w))
            inform("reloaded %s", w->kubeconfig);
        struct api_result result = { 0 };
        bool is_listing = w->version.len == 0;
        buffer_free(&w->problem);
        bool is_fine = is_listing ? list(w, &result) : watch(w, &result);
        if (!is_listing && result.status == 200 &&
            (is_fine || clock_now() - w->watch_start > SETTLED_SECONDS)) {
            failures = 0;
            has_logged_forbidden = false;
        }
        /* A proxy may end each watch as soon as it has begun. */
        if (is_fine && !is_listing)
            pause_for(w, w->watch_start + 0.1 - clock_now());
        if (is_fine || is_stopping(w))
            continue;

        atomic_fetch_add(&w->failures, 1);
        if (w->if_forbidden && result.status == 403) {
            if (!has_logged_forbidden)
                complain("may not %s nodes: %s; %s", is_listing ? "list" : "watch",
                         buffer_string(&w->problem), w->if_forbidden);
            has_logged_forbidden = true;
            pause_for(w, FORBIDDEN_SECONDS);
            continue;
        }
        if (++failures <= FAILURES_ALL_LOGGED || failures % FAILURES_BETWEEN_LOGS == 0)
            complain("cannot %s nodes, and will try again: %s", is_listing ? "list" : "watch",
                     w->problem.len > 0 ? buffer_string(&w->problem) : "out of memory");
        pause_for(w, delay_after(failures, result.retry_after));
    }
    return NULL;
}

static void release(struct watcher *w)
{
    api_close(&w->api);
    buffer_free(&w->version);
    buffer_free(&w->problem);
    free(w);
}

struct watcher *watcher_start(struct node_cache *cache, const char *kubeconfig,
                              const char *if_forbidden)
{
    struct watcher *w = calloc(1, sizeof *w);
    if (!w) {
        complain("out of memory");
        return NULL;
    }
    w->cache = cache;
    w->kubeconfig = kubeconfig;
    w->if_forbidden = if_forbidden;
    if (load_access(w) &&
        (pthread_create(&w->thread, NULL, run, w) == 0 || complain("cannot start a thread")))
        return w;
    release(w);
    return NULL;
}

void watcher_stop(struct watcher *watcher)
{
    if (!watcher)
        return;
    atomic_store(&watcher->is_stopping, true);
    pthread_join(watcher->thread, NULL);
    release(watcher);
}

/* ---- Metrics --------------------------------------------------------------------------------- */

/* A node can report any text as its OS, so the rest share one label. */
static void write_node_counts(struct node_cache *cache, struct buffer *out)
{
    static const char *const systems[] = { "linux", "windows", "", "other" };
    size_t counts[COUNT_OF(systems)] = { 0 };
    const osfilter_nodes *nodes = node_cache_lock(cache);
    for (size_t i = 0; i < cache->lib->nodes_count(nodes); i++) {
        struct text os;
        os.data = cache->lib->nodes_os(nodes, i, &os.len);
        size_t system = 0;
        while (system + 1 < COUNT_OF(systems) && !text_is(os, systems[system]))
            system++;
        counts[system]++;
    }
    node_cache_unlock(cache);

    metric_write_heading(out, "osfilter_nodes", "gauge", "Nodes in the cache.");
    for (size_t i = 0; i < COUNT_OF(systems); i++)
        buffer_printf(out, "osfilter_nodes{os=\"%s\"} %zu\n",
                      systems[i][0] ? systems[i] : "unknown", counts[i]);
}

void watcher_write_metrics(const struct watcher *watcher, struct node_cache *cache,
                           struct buffer *out)
{
    write_node_counts(cache, out);
    gauge_write(out, "osfilter_node_cache_age_seconds",
                "Since the API server last showed the cache to be current; 0 for fixed nodes.",
                watcher ? node_cache_age(cache) : 0);
    total_write(out, "osfilter_node_cache_lists_total", "Whole lists of the nodes.",
                watcher ? atomic_load(&watcher->lists) : 0);
    total_write(out, "osfilter_node_cache_failures_total", "Lists and watches that failed.",
                watcher ? atomic_load(&watcher->failures) : 0);
}
