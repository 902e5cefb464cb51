#include "cli/extender/extender.h"

#include <stdlib.h>

#include "cli/input/load.h"
#include "cli/kube/watcher.h"
#include "cli/server/metrics.h"
#include "cli/util/clock.h"
#include "cli/util/terminal.h"
#include "common/bounds.h"

struct waiting_request {
    LIST_ENTRY(waiting_request) others;
    const struct posted *posted;
};

struct extender {
    const struct plugin *lib;
    const osfilter_options *options;
    bool is_dry_run;
    struct node_cache cache;
    struct watcher *watcher; /* NULL when the nodes are fixed */

    pthread_mutex_t lock;
    LIST_HEAD(, waiting_request) waiting; /* for the watch */
    size_t waiting_bytes;
};

/* ---- Metrics and the log --------------------------------------------------------------------- */

static struct metric answers =
    METRIC("osfilter_extender_answers_total", "Pods judged, and those that could not be.", "verb",
           "outcome", "cause");
static struct metric rejections =
    METRIC("osfilter_extender_rejections_total", "Nodes rejected for a pod.", "verb", "reason");
static struct metric unknown_nodes = METRIC("osfilter_extender_unknown_nodes_total",
                                            "Nodes judged without being in the cache.", "verb");

/* The verdicts are numbered without gaps, and a newer library may have more than our header. */
static bool is_verdict(const struct plugin *lib, osfilter_verdict verdict)
{
    return strcmp(lib->verdict_reason(verdict), lib->verdict_reason(0)) != 0;
}

/* A NULL reply counts nothing, and so makes the series show. */
static void count_nodes(const struct plugin *lib, const char *verb, const osfilter_reply *reply)
{
    for (osfilter_verdict verdict = OSFILTER_FITS + 1; is_verdict(lib, verdict); verdict++) {
        size_t count = lib->reply_count(reply, verdict);
        if (count > 0 || !reply)
            counter_add(&rejections, LABELS(verb, lib->verdict_reason(verdict)), count);
    }
    counter_add(&unknown_nodes, LABELS(verb), lib->reply_unknown_nodes(reply));
}

static void log_dry_run(const struct plugin *lib, const char *verb, const osfilter_reply *reply)
{
    struct buffer reasons = { 0 };
    for (osfilter_verdict verdict = OSFILTER_FITS + 1; is_verdict(lib, verdict); verdict++)
        if (lib->reply_count(reply, verdict) > 0)
            buffer_printf(&reasons, ", %zu %s", lib->reply_count(reply, verdict),
                          lib->verdict_reason(verdict));
    if (reasons.len > 0)
        inform("%s %s: would reject nodes: %zu Fits%s", verb, lib->reply_subject(reply),
               lib->reply_count(reply, OSFILTER_FITS), buffer_string(&reasons));
    buffer_free(&reasons);
}

static void count_and_log(const struct extender *e, const char *verb, const osfilter_reply *reply)
{
    const struct plugin *lib = e->lib;
    counter_add(&answers, LABELS(verb, lib->reply_outcome(reply), lib->reply_cause(reply)), 1);
    count_nodes(lib, verb, reply);
    if (lib->reply_message(reply)[0])
        complain("%s %s: %s", verb, lib->reply_subject(reply), lib->reply_message(reply));
    if (e->is_dry_run)
        log_dry_run(lib, verb, reply);
}

static void write_metrics(void *context, struct buffer *out)
{
    struct extender *e = context;
    counter_write(&answers, out);
    counter_write(&rejections, out);
    counter_write(&unknown_nodes, out);
    watcher_write_metrics(e->watcher, &e->cache, out);
}

/* ---- Waiting for the watch ------------------------------------------------------------------- */

/* The scheduler's own watch may be a moment ahead of ours. A watch that has long been down is not
 * worth holding each pod up for, and a dry run holds up none. */
static bool must_wait(struct extender *e, struct posted *posted)
{
    const double longest_wait = 0.5, oldest_cache_to_wait_for = 60;
    if (posted->state)
        return clock_now() < posted->deadline;
    if (e->is_dry_run || node_cache_age(&e->cache) > oldest_cache_to_wait_for)
        return false;

    pthread_mutex_lock(&e->lock);
    struct waiting_request *request =
        e->waiting_bytes < MAX_WAITING_BYTES ? malloc(sizeof *request) : NULL;
    if (request) {
        request->posted = posted;
        LIST_INSERT_HEAD(&e->waiting, request, others);
        e->waiting_bytes += posted->body.len;
    }
    pthread_mutex_unlock(&e->lock);
    posted->state = request;
    posted->deadline = clock_now() + longest_wait;
    return request != NULL;
}

static void wake_waiting(void *context, const osfilter_nodes *nodes, bool may_have_other_platforms)
{
    (void)nodes;
    (void)may_have_other_platforms;
    struct extender *e = context;
    pthread_mutex_lock(&e->lock);
    for (struct waiting_request *r = LIST_FIRST(&e->waiting); r; r = LIST_NEXT(r, others))
        connection_wake(r->posted->connection);
    pthread_mutex_unlock(&e->lock);
}

static void forget_waiting(void *context, void *state)
{
    struct extender *e = context;
    struct waiting_request *request = state;
    pthread_mutex_lock(&e->lock);
    LIST_REMOVE(request, others);
    e->waiting_bytes -= request->posted->body.len;
    pthread_mutex_unlock(&e->lock);
    free(request);
}

/* ---- Requests -------------------------------------------------------------------------------- */

static osfilter_status judge_request(struct extender *e, const char *verb,
                                     __typeof__(osfilter_extender_filter) *call,
                                     struct posted *posted, osfilter_reply **reply,
                                     osfilter_error *error)
{
    const osfilter_status status =
        call(posted->body.data, posted->body.len, node_cache_lock(&e->cache), e->options,
             e->is_dry_run ? OSFILTER_DRY_RUN : 0, reply, error);
    const bool lacks_nodes = e->watcher && e->lib->reply_unknown_nodes(*reply) > 0;
    /* Before the nodes can change, so that no update is missed. */
    const bool waits = lacks_nodes && must_wait(e, posted);
    node_cache_unlock(&e->cache);

    if (waits) {
        e->lib->reply_free(*reply);
        *reply = NULL;
    } else if (status == OSFILTER_OK) {
        if (lacks_nodes)
            node_cache_note_unknown_node(&e->cache);
        count_and_log(e, verb, *reply);
    }
    return status;
}

static osfilter_status post_filter(void *context, struct posted *posted, osfilter_reply **reply,
                                   osfilter_error *error)
{
    struct extender *e = context;
    return judge_request(e, "filter", e->lib->extender_filter, posted, reply, error);
}

static osfilter_status post_preempt(void *context, struct posted *posted, osfilter_reply **reply,
                                    osfilter_error *error)
{
    struct extender *e = context;
    return judge_request(e, "preempt", e->lib->extender_preempt, posted, reply, error);
}

static bool is_ready(void *context)
{
    struct extender *e = context;
    return node_cache_is_loaded(&e->cache);
}

static bool start_cache(struct extender *e, const struct extender_settings *from)
{
    if (from->node_files.len == 0) {
        e->watcher = watcher_start(&e->cache, from->kubeconfig, NULL);
        return e->watcher != NULL;
    }
    osfilter_nodes *nodes = load_nodes(e->lib, BUFFER_ITEMS(&from->node_files, const char *),
                                       BUFFER_COUNT(&from->node_files, const char *));
    if (!nodes)
        return false;
    inform("loaded %zu nodes", e->lib->nodes_count(nodes));
    node_cache_replace(&e->cache, nodes);
    return true;
}

bool extender_run(const struct plugin *lib, const osfilter_options *options,
                  const struct extender_settings *settings)
{
    static const struct route routes[] = {
        { "/filter", post_filter },
        { "/preempt", post_preempt },
        { 0 },
    };

    struct extender e = { lib, options, settings->server.is_dry_run,
                          .lock = PTHREAD_MUTEX_INITIALIZER };
    const struct service service = {
        .lib = lib,
        .routes = routes,
        .context = &e,
        .max_body = settings->max_body,
        .ordinary_body = ORDINARY_EXTENDER_BODY,
        .connection_buffer = EXTENDER_CONNECTION_BUFFER,
        .forget = forget_waiting,
        .is_ready = is_ready,
        .write_metrics = write_metrics,
    };
    count_nodes(lib, "filter", NULL);
    count_nodes(lib, "preempt", NULL);
    /* These are worth an alert, which needs to see them rise from 0. */
    counter_add(&answers, LABELS("filter", "error", "unreadable"), 0);
    counter_add(&answers, LABELS("filter", "error", "no-nodes"), 0);
    counter_add(&answers, LABELS("filter", "error", "unknown-nodes"), 0);

    server_prepare_process();
    node_cache_init(&e.cache, lib, wake_waiting, &e);
    bool has_run = start_cache(&e, settings) && server_run(&settings->server, &service);
    watcher_stop(e.watcher);
    node_cache_release(&e.cache);
    return has_run;
}
