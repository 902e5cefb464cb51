#include "cli/live/logs.h"

#include <pthread.h>

#include "cli/util/terminal.h"

struct log_fetch {
    struct session *session;
    struct wanted_log *log;
    struct reply reply;
    pthread_t thread;
    bool has_thread;
};

static void *fetch_log(void *context)
{
    struct log_fetch *fetch = context;
    const struct wanted_log *log = fetch->log;
    const double timeout = fetch->session->timeout;
    struct buffer path = { 0 };
    buffer_printf(&path, "/api/v1/namespaces/%s/pods/%s/log?container=%s&limitBytes=%d%s",
                  log->pod->namespace, log->pod->name, log->container->name, MAX_LOG_START,
                  log->container->is_previous ? "&previous=true" : "");
    session_get(fetch->session, buffer_string(&path),
                timeout > 0 && timeout < MAX_LOG_SECONDS ? timeout : MAX_LOG_SECONDS,
                &fetch->reply);
    buffer_free(&path);
    return NULL;
}

/* A refusal is said once for a namespace, and silence once for a node. */
static bool fail_alike(const struct log_fetch *a, const struct log_fetch *b)
{
    const struct dumped_pod *one = a->log->pod, *other = b->log->pod;
    return (a->reply.status == 403 && b->reply.status == 403 &&
            strcmp(one->namespace, other->namespace) == 0) ||
           (a->reply.is_late && b->reply.is_late && strcmp(one->node_name, other->node_name) == 0);
}

static void tell_failure(const struct log_fetch *first, const struct log_fetch *fetch)
{
    const struct dumped_pod *pod = fetch->log->pod;
    const struct text failure = buffer_text(&fetch->reply.failure);
    for (const struct log_fetch *earlier = first; earlier < fetch; earlier++)
        if (fail_alike(earlier, fetch))
            return;
    if (fetch->reply.status == 403)
        inform("you may not read logs in %s, so a crash there may go unexplained", pod->namespace);
    else if (fetch->reply.is_late)
        inform("cannot read logs on the node %s: %.*s", pod->node_name, TEXT_ARGS(failure));
    else
        inform("cannot read the log of %s/%s: %.*s", pod->namespace, pod->name, TEXT_ARGS(failure));
}

void fetch_logs(struct session *session, struct wanted_logs *wanted)
{
    struct log_fetch fetches[MAX_LOGS_LISTED];
    for (size_t i = 0; i < wanted->count; i++) {
        struct log_fetch *fetch = &fetches[i];
        show_progress("fetching %zu of the logs", wanted->count);
        *fetch = (struct log_fetch){ session, &wanted->logs[i] };
        fetch->has_thread = pthread_create(&fetch->thread, NULL, fetch_log, fetch) == 0;
        if (!fetch->has_thread)
            fetch_log(fetch);
    }
    for (size_t i = 0; i < wanted->count; i++) {
        struct log_fetch *fetch = &fetches[i];
        if (fetch->has_thread)
            pthread_join(fetch->thread, NULL);
        if (fetch->reply.status == 200)
            keep_log(fetch->log, buffer_text(&fetch->reply.body));
        else
            tell_failure(fetches, fetch);
    }
    end_progress();
    for (size_t i = 0; i < wanted->count; i++)
        reply_release(&fetches[i].reply);
}
