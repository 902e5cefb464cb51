#include "cli/webhook/fetches.h"

#include <search.h>
#include <stdlib.h>

#include "cli/registry/cache.h"

enum {
    LONGEST_NAMESPACE = 253,
    /* Large logins take further places, since each is in memory several times while it is used. */
    BYTES_PER_PLACE = 16 << 10,
};

struct fetch {
    struct fetch_order order; /* first, so that a key can be searched for as a fetch */
    size_t size;
    struct fetches *fetches;
    LIST_HEAD(, fetch_ticket) tickets;

    bool is_running;
    LIST_ENTRY(fetch) others_running;
    char namespace[LONGEST_NAMESPACE + 1]; /* whose place it has */
    char texts[];
};

struct fetches {
    struct fetch_places places;
    void (*run)(void *context, const struct fetch_order *order);
    void *context;

    pthread_mutex_t lock;
    void *by_key;
    LIST_HEAD(, fetch) running;
    /* Of tickets, so that a fetch starts when any namespace that wants it has a place. */
    TAILQ_HEAD(, fetch_ticket) queue;
    struct buffer threads; /* pthread_t, of each that has not been joined */
};

/* ---- One fetch. All but its thread run under the lock. --------------------------------------- */

static size_t size_of(const struct fetch_order *order)
{
    const size_t terminators = 4;
    return sizeof(struct fetch) + order->key.len + order->host.len + order->name.len +
           order->logins.len + terminators;
}

static struct text copy_to(char **room, struct text text)
{
    const struct text copy = { *room, text.len };
    *room = (char *)mempcpy(*room, text.len ? text.data : "", text.len) + 1;
    return copy;
}

static struct fetch *add_fetch(struct fetches *fetches, const struct fetch_order *order)
{
    struct fetch *fetch = calloc(1, size_of(order));
    if (!fetch)
        return NULL;
    char *room = fetch->texts;
    fetch->order.key = copy_to(&room, order->key);
    fetch->order.host = copy_to(&room, order->host);
    fetch->order.name = copy_to(&room, order->name);
    fetch->order.logins = copy_to(&room, order->logins);
    fetch->size = size_of(order);
    fetch->fetches = fetches;
    if (tsearch(fetch, &fetches->by_key, cache_compare_keys))
        return fetch;
    free(fetch);
    return NULL;
}

static void drop_fetch(struct fetch *fetch)
{
    tdelete(fetch, &fetch->fetches->by_key, cache_compare_keys);
    free(fetch);
}

static void end_ticket(struct fetch_ticket *ticket)
{
    LIST_REMOVE(ticket, of_fetch);
    ticket->fetch = NULL;
    waiter_notify(ticket->waiter);
}

/* ---- Places ---------------------------------------------------------------------------------- */

/* NULL if the ticket's namespace may start its fetch. */
static const char *limit_met(const struct fetches *fetches, const struct fetch_ticket *ticket)
{
    size_t all = 0, at_host = 0, own = 0, own_at_host = 0;
    for (const struct fetch *other = LIST_FIRST(&fetches->running); other;
         other = LIST_NEXT(other, others_running)) {
        const size_t places = 1 + other->size / BYTES_PER_PLACE;
        const bool is_at_host = text_equal(other->order.host, ticket->fetch->order.host);
        const bool is_own = text_equal(text_of(other->namespace), ticket->waiter->namespace);
        all += places;
        at_host += is_at_host ? places : 0;
        own += is_own ? places : 0;
        own_at_host += is_own && is_at_host ? places : 0;
    }
    const struct fetch_places *most = &fetches->places;
    return own >= most->per_namespace                ? " for this namespace"
           : at_host + own_at_host >= most->per_host ? " at this registry"
           : all + own >= most->in_all               ? ""
                                                     : NULL;
}

/* They are not detached, so that none is still inside libcurl when the process exits. */
static void join_finished_threads(struct buffer *threads)
{
    pthread_t *items = BUFFER_ITEMS(threads, pthread_t);
    size_t running = 0;
    for (size_t i = 0; i < BUFFER_COUNT(threads, pthread_t); i++)
        if (pthread_tryjoin_np(items[i], NULL) != 0)
            items[running++] = items[i];
    threads->len = running * sizeof(pthread_t);
}

static void *run_fetch(void *context);

/* Starts a queued ticket's fetch, or else says in the ticket why not. */
static bool try_to_start(struct fetches *fetches, struct fetch_ticket *ticket)
{
    struct fetch *fetch = ticket->fetch;
    const char *limit = limit_met(fetches, ticket);
    ticket->limit = limit ? limit : "";
    if (limit)
        return false;
    pthread_t thread;
    join_finished_threads(&fetches->threads);
    if (!buffer_reserve(&fetches->threads, sizeof thread) ||
        pthread_create(&thread, NULL, run_fetch, fetch) != 0)
        return false;
    buffer_append(&fetches->threads, &thread, sizeof thread);

    const struct text namespace = text_clip(ticket->waiter->namespace, LONGEST_NAMESPACE);
    memcpy(fetch->namespace, namespace.data, namespace.len);
    fetch->is_running = true;
    LIST_INSERT_HEAD(&fetches->running, fetch, others_running);
    for (struct fetch_ticket *t = LIST_FIRST(&fetch->tickets); t; t = LIST_NEXT(t, of_fetch)) {
        TAILQ_REMOVE(&fetches->queue, t, in_queue);
        t->limit = NULL;
    }
    return true;
}

static bool need_the_same_place(const struct fetch_ticket *a, const struct fetch_ticket *b)
{
    return text_equal(a->waiter->namespace, b->waiter->namespace) &&
           text_equal(a->fetch->order.host, b->fetch->order.host);
}

static void start_queued(struct fetches *fetches)
{
    struct fetch_ticket *passed = NULL, *ticket;
    while ((ticket = passed ? TAILQ_NEXT(passed, in_queue) : TAILQ_FIRST(&fetches->queue))) {
        const bool is_passed_too = passed && passed->fetch == ticket->fetch;
        if ((passed && need_the_same_place(passed, ticket)) || !try_to_start(fetches, ticket))
            passed = ticket;
        else if (is_passed_too) /* It has left the queue as well. */
            passed = NULL;
    }
}

static void *run_fetch(void *context)
{
    struct fetch *fetch = context;
    struct fetches *fetches = fetch->fetches;
    fetches->run(fetches->context, &fetch->order);

    pthread_mutex_lock(&fetches->lock);
    while (!LIST_EMPTY(&fetch->tickets))
        end_ticket(LIST_FIRST(&fetch->tickets));
    LIST_REMOVE(fetch, others_running);
    drop_fetch(fetch);
    start_queued(fetches);
    pthread_mutex_unlock(&fetches->lock);
    return NULL;
}

/* ---- Tickets --------------------------------------------------------------------------------- */

static void add_ticket(struct fetch *fetch, struct fetch_ticket *ticket)
{
    struct fetches *fetches = fetch->fetches;
    ticket->fetch = fetch;
    ticket->limit = NULL;
    LIST_INSERT_HEAD(&fetch->tickets, ticket, of_fetch);
    waiter_expect(ticket->waiter);
    if (fetch->is_running)
        return;
    TAILQ_INSERT_TAIL(&fetches->queue, ticket, in_queue);
    if (!try_to_start(fetches, ticket))
        ticket->waiter->bytes += fetch->size;
}

void fetches_request(struct fetches *fetches, const struct fetch_order *order,
                     struct waiter *waiter, struct fetch_ticket *ticket)
{
    *ticket = (struct fetch_ticket){ waiter, .limit = "" };
    pthread_mutex_lock(&fetches->lock);
    struct fetch **found = tfind(&order->key, &fetches->by_key, cache_compare_keys);
    struct fetch *fetch = found ? *found : add_fetch(fetches, order);
    if (fetch)
        add_ticket(fetch, ticket);
    pthread_mutex_unlock(&fetches->lock);
}

void fetches_withdraw(struct fetches *fetches, struct fetch_ticket *ticket)
{
    if (!ticket->waiter)
        return;
    pthread_mutex_lock(&fetches->lock);
    struct fetch *fetch = ticket->fetch;
    if (fetch)
        end_ticket(ticket);
    if (fetch && !fetch->is_running) {
        TAILQ_REMOVE(&fetches->queue, ticket, in_queue);
        if (LIST_EMPTY(&fetch->tickets))
            drop_fetch(fetch);
    }
    pthread_mutex_unlock(&fetches->lock);
    ticket->waiter = NULL;
}

void fetches_start(struct fetches *fetches, const struct fetch_order *order)
{
    struct waiting_room room = WAITING_ROOM_INITIALIZER;
    struct waiter nobody = { &room, .namespace = order->host };
    struct fetch_ticket ticket;
    fetches_request(fetches, order, &nobody, &ticket);
    fetches_withdraw(fetches, &ticket);
}

/* ---- The whole ------------------------------------------------------------------------------- */

struct fetches *fetches_new(struct fetch_places places,
                            void (*run)(void *context, const struct fetch_order *order),
                            void *context)
{
    struct fetches *fetches = malloc(sizeof *fetches);
    if (!fetches)
        return NULL;
    *fetches = (struct fetches){ places, run, context, PTHREAD_MUTEX_INITIALIZER };
    TAILQ_INIT(&fetches->queue);
    return fetches;
}

/* With no ticket left, no thread starts another. */
void fetches_free(struct fetches *fetches)
{
    if (!fetches)
        return;
    pthread_mutex_lock(&fetches->lock);
    struct buffer threads = fetches->threads;
    pthread_mutex_unlock(&fetches->lock);
    for (size_t i = 0; i < BUFFER_COUNT(&threads, pthread_t); i++)
        pthread_join(BUFFER_ITEMS(&threads, pthread_t)[i], NULL);
    buffer_free(&threads);
    free(fetches);
}

size_t fetches_in_flight(struct fetches *fetches)
{
    size_t count = 0;
    pthread_mutex_lock(&fetches->lock);
    for (const struct fetch *f = LIST_FIRST(&fetches->running); f; f = LIST_NEXT(f, others_running))
        count++;
    pthread_mutex_unlock(&fetches->lock);
    return count;
}
