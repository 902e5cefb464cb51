#include "cli/webhook/silent_hosts.h"

#include <stdlib.h>

#include "cli/util/clock.h"
#include "common/buffer.h"

enum {
    MOST_HOSTS = 64,
    LONGEST_PAUSE_SECONDS = 15,
    /* A host that no review has needed for this long is forgotten. */
    UNWANTED_SECONDS = 24 * 60 * 60,
};

/* A zeroed one is a free place. */
struct silent_host {
    struct buffer name;
    struct buffer image; /* the first that timed out */
    double wanted_at;
    double retry_at;
    double pause;
};

struct silent_hosts {
    void (*retry)(void *context, struct text image);
    void *context;

    pthread_mutex_t lock;
    pthread_cond_t changed;
    struct silent_host all[MOST_HOSTS];
    pthread_t thread;
    bool has_thread;
    bool is_ending;
};

/* ---- Under the lock -------------------------------------------------------------------------- */

static struct silent_host *find_host(struct silent_hosts *hosts, const char *name)
{
    for (struct silent_host *host = hosts->all; host < hosts->all + MOST_HOSTS; host++)
        if (host->name.len > 0 && text_is(buffer_text(&host->name), name))
            return host;
    return NULL;
}

static void forget_host(struct silent_host *host)
{
    buffer_free(&host->name);
    buffer_free(&host->image);
    *host = (struct silent_host){ 0 };
}

/* It takes a free place, or else that of the one least recently wanted. */
static void add_host(struct silent_hosts *hosts, const char *name, struct text image)
{
    struct silent_host *host = hosts->all;
    for (struct silent_host *other = host; other < hosts->all + MOST_HOSTS; other++)
        if (other->wanted_at < host->wanted_at)
            host = other;
    forget_host(host);
    const double now = clock_now();
    *host = (struct silent_host){ .wanted_at = now, .retry_at = now + 1, .pause = 1 };
    if (!buffer_append(&host->name, name, strlen(name)) ||
        !buffer_append(&host->image, image.data, image.len))
        forget_host(host);
}

/* NULL if there is none. */
static struct silent_host *next_to_retry(struct silent_hosts *hosts)
{
    struct silent_host *next = NULL;
    for (struct silent_host *host = hosts->all; host < hosts->all + MOST_HOSTS; host++) {
        if (clock_now() > host->wanted_at + UNWANTED_SECONDS)
            forget_host(host);
        if (host->name.len > 0 && (!next || host->retry_at < next->retry_at))
            next = host;
    }
    return next;
}

/* Lets go of the lock meanwhile. */
static void retry_host(struct silent_hosts *hosts, struct silent_host *host)
{
    struct buffer image = { 0 };
    host->pause = 2 * host->pause < LONGEST_PAUSE_SECONDS ? 2 * host->pause : LONGEST_PAUSE_SECONDS;
    host->retry_at = clock_now() + host->pause;
    if (!buffer_append(&image, host->image.data, host->image.len))
        return;
    pthread_mutex_unlock(&hosts->lock);
    hosts->retry(hosts->context, buffer_text(&image));
    buffer_free(&image);
    pthread_mutex_lock(&hosts->lock);
}

static void *retry_hosts(void *context)
{
    struct silent_hosts *hosts = context;
    pthread_mutex_lock(&hosts->lock);
    while (!hosts->is_ending) {
        struct silent_host *host = next_to_retry(hosts);
        if (host && host->retry_at <= clock_now())
            retry_host(hosts, host);
        else
            clock_wait(&hosts->changed, &hosts->lock,
                       host ? host->retry_at : clock_now() + UNWANTED_SECONDS);
    }
    pthread_mutex_unlock(&hosts->lock);
    return NULL;
}

/* ---- The whole ------------------------------------------------------------------------------- */

struct silent_hosts *silent_hosts_new(void (*retry)(void *context, struct text image),
                                      void *context)
{
    struct silent_hosts *hosts = malloc(sizeof *hosts);
    if (hosts) {
        *hosts = (struct silent_hosts){ retry, context, PTHREAD_MUTEX_INITIALIZER };
        clock_condition_init(&hosts->changed);
    }
    return hosts;
}

void silent_hosts_free(struct silent_hosts *hosts)
{
    if (!hosts)
        return;
    pthread_mutex_lock(&hosts->lock);
    hosts->is_ending = true;
    pthread_cond_signal(&hosts->changed);
    pthread_mutex_unlock(&hosts->lock);
    if (hosts->has_thread)
        pthread_join(hosts->thread, NULL);
    for (size_t i = 0; i < MOST_HOSTS; i++)
        forget_host(&hosts->all[i]);
    pthread_cond_destroy(&hosts->changed);
    free(hosts);
}

void silent_hosts_note(struct silent_hosts *hosts, const char *host, struct text image,
                       bool has_timed_out)
{
    pthread_mutex_lock(&hosts->lock);
    struct silent_host *known = find_host(hosts, host);
    if (known && !has_timed_out) {
        forget_host(known);
    } else if (!known && has_timed_out) {
        add_host(hosts, host, image);
        /* Started from a look-up's thread, it has the server's signals blocked. */
        if (!hosts->has_thread)
            hosts->has_thread = pthread_create(&hosts->thread, NULL, retry_hosts, hosts) == 0;
        pthread_cond_signal(&hosts->changed);
    }
    pthread_mutex_unlock(&hosts->lock);
}

bool silent_hosts_has(struct silent_hosts *hosts, const char *host)
{
    pthread_mutex_lock(&hosts->lock);
    struct silent_host *known = find_host(hosts, host);
    if (known)
        known->wanted_at = clock_now();
    pthread_mutex_unlock(&hosts->lock);
    return known != NULL;
}
