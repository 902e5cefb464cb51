/* osfilter extender: carries kube-scheduler's requests to the library, with the cached nodes. */
#include <errno.h>
#include <stdlib.h>

#include "cli/commands/command.h"
#include "cli/input/load.h"
#include "cli/kube/watcher.h"
#include "cli/server/metrics.h"
#include "cli/server/server.h"
#include "cli/util/clock.h"
#include "cli/util/terminal.h"
#include "common/bounds.h"

#define DEFAULT_LISTEN "127.0.0.1:8888"

struct extender {
    const struct plugin *lib;
    const osfilter_options *options;
    bool is_dry_run;
    struct node_cache cache;
    struct watcher *watcher; /* NULL when the nodes are fixed */
};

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

/* The scheduler's own watch may be a moment ahead of ours. A watch that has long been down is not
 * worth holding each pod up for, and a dry run holds up none. */
static osfilter_status judge_request(struct extender *e, const char *verb,
                                     __typeof__(osfilter_extender_filter) *call, struct text body,
                                     osfilter_reply **reply, osfilter_error *error)
{
    const double longest_wait = 0.5, oldest_cache_to_wait_for = 60;
    const bool is_worth_waiting =
        !e->is_dry_run && node_cache_age(&e->cache) <= oldest_cache_to_wait_for;
    const double deadline = clock_now() + (is_worth_waiting ? longest_wait : 0);
    for (;;) {
        uint64_t generation;
        osfilter_status status =
            call(body.data, body.len, node_cache_lock(&e->cache, &generation), e->options,
                 e->is_dry_run ? OSFILTER_DRY_RUN : 0, reply, error);
        node_cache_unlock(&e->cache);
        if (status != OSFILTER_OK)
            return status;
        if (e->lib->reply_unknown_nodes(*reply) == 0 || !e->watcher ||
            !node_cache_await_change(&e->cache, generation, deadline)) {
            count_and_log(e, verb, *reply);
            return OSFILTER_OK;
        }
        e->lib->reply_free(*reply);
    }
}

static osfilter_status post_filter(void *context, const struct posted *posted,
                                   osfilter_reply **reply, osfilter_error *error)
{
    struct extender *e = context;
    return judge_request(e, "filter", e->lib->extender_filter, posted->body, reply, error);
}

static osfilter_status post_preempt(void *context, const struct posted *posted,
                                    osfilter_reply **reply, osfilter_error *error)
{
    struct extender *e = context;
    return judge_request(e, "preempt", e->lib->extender_preempt, posted->body, reply, error);
}

static bool is_ready(void *context)
{
    struct extender *e = context;
    return node_cache_is_loaded(&e->cache);
}

static void write_metrics(void *context, struct buffer *out)
{
    struct extender *e = context;
    counter_write(&answers, out);
    counter_write(&rejections, out);
    counter_write(&unknown_nodes, out);
    watcher_write_metrics(e->watcher, &e->cache, out);
}

static bool parse_size(const char *text, size_t *size)
{
    static const char *const units[] = { "", "Ki", "Mi", "Gi" };
    char *unit;
    errno = 0;
    unsigned long long number = strtoull(text, &unit, 10);
    for (size_t i = 0; i < COUNT_OF(units) && ascii_is_digit(text[0]) && errno == 0; i++)
        if (strcmp(unit, units[i]) == 0)
            return number > 0 && !__builtin_mul_overflow(number, (size_t)1 << 10 * i, size);
    return false;
}

struct node_source {
    const char *kubeconfig;
    bool is_in_cluster;
    struct buffer files; /* const char * */
};

static bool start_cache(struct extender *e, const struct node_source *from)
{
    if (from->files.len == 0) {
        e->watcher = watcher_start(&e->cache, from->kubeconfig, NULL);
        return e->watcher != NULL;
    }
    osfilter_nodes *nodes = load_nodes(e->lib, BUFFER_ITEMS(&from->files, const char *),
                                       BUFFER_COUNT(&from->files, const char *));
    if (!nodes)
        return false;
    inform("loaded %zu nodes", e->lib->nodes_count(nodes));
    node_cache_replace(&e->cache, nodes);
    return true;
}

static bool run(const struct host *host, const struct server_options *options,
                const struct node_source *from, size_t max_body)
{
    static const struct route routes[] = {
        { "/filter", post_filter },
        { "/preempt", post_preempt },
        { 0 },
    };

    struct extender e = { &host->lib, &host->options, options->is_dry_run };
    const struct service service = {
        .lib = e.lib,
        .routes = routes,
        .context = &e,
        .max_body = max_body,
        .ordinary_body = ORDINARY_EXTENDER_BODY,
        .connection_buffer = EXTENDER_CONNECTION_BUFFER,
        .is_ready = is_ready,
        .write_metrics = write_metrics,
    };
    count_nodes(e.lib, "filter", NULL);
    count_nodes(e.lib, "preempt", NULL);
    /* These are worth an alert, which needs to see them rise from 0. */
    counter_add(&answers, LABELS("filter", "error", "unreadable"), 0);
    counter_add(&answers, LABELS("filter", "error", "no-nodes"), 0);
    counter_add(&answers, LABELS("filter", "error", "unknown-nodes"), 0);

    server_prepare_process();
    node_cache_init(&e.cache, e.lib);
    bool has_run = start_cache(&e, from) && server_run(options, &service);
    watcher_stop(e.watcher);
    node_cache_release(&e.cache);
    return has_run;
}

enum exit_status extender_command(struct host *host, int argc, char **argv)
{
    struct server_options options = { .listen = DEFAULT_LISTEN };
    struct server_flags shared = server_flags(&options);
    struct node_source from = { 0 };
    const char *max_body_flag = NULL;
    const struct flag flags[] = {
        { "kubeconfig", "FILE", "list and watch the nodes of this cluster",
          .string = &from.kubeconfig },
        { "in-cluster", NULL, "the same, with the pod's service account",
          .on = &from.is_in_cluster },
        { "nodes", "FILE", "take fixed nodes from a file; repeatable", .strings = &from.files },
        { "max-body", "SIZE", "the largest request, in bytes or as in 256Mi",
          .string = &max_body_flag },
        { 0 },
    };
    const struct usage usage = {
        .command = "osfilter extender",
        .description =
            "Serves kube-scheduler's POST /filter and /preempt, and GET /healthz, /readyz and\n"
            "/metrics, on " DEFAULT_LISTEN " by default. Give one source of nodes.\n",
        .examples = "  osfilter extender --kubeconfig /etc/kubernetes/scheduler.conf\n"
                    "  osfilter extender --in-cluster --default-os linux --dry-run\n",
        .flags = { flags, shared.list },
    };

    size_t max_body = DEFAULT_MAX_EXTENDER_BODY;
    if (command_start(host, usage, WITH_GUESS, argc, argv)) {
        if ((from.kubeconfig != NULL) + from.is_in_cluster + (from.files.len > 0) != 1)
            flags_complain(&usage, "give one of --kubeconfig, --in-cluster and --nodes");
        else if (max_body_flag && !parse_size(max_body_flag, &max_body))
            flags_complain(&usage, "--max-body takes a size such as 256Mi, not \"%s\"",
                           max_body_flag);
        else if (run(host, &options, &from, max_body))
            host->status = EXIT_FINE;
    }
    buffer_free(&from.files);
    return host->status;
}
