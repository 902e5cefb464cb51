#include "cli/webhook/waiting.h"

#include <stdlib.h>

#include "cli/server/metrics.h"
#include "cli/util/clock.h"
#include "common/bounds.h"

struct tenant {
    LIST_ENTRY(tenant) others;
    LIST_HEAD(, waiter) newest_first;
    size_t count;
    size_t bytes;
};

/* ---- Under the lock -------------------------------------------------------------------------- */

static struct tenant *find_tenant(const struct waiting_room *room, struct text namespace)
{
    struct tenant *tenant = LIST_FIRST(&room->tenants);
    while (tenant && !text_equal(LIST_FIRST(&tenant->newest_first)->namespace, namespace))
        tenant = LIST_NEXT(tenant, others);
    return tenant;
}

static void seat(struct waiter *waiter)
{
    struct waiting_room *room = waiter->room;
    struct tenant *tenant = find_tenant(room, waiter->namespace);
    if (!tenant && (tenant = calloc(1, sizeof *tenant)))
        LIST_INSERT_HEAD(&room->tenants, tenant, others);
    if (!tenant)
        return;
    waiter->tenant = tenant;
    LIST_INSERT_HEAD(&tenant->newest_first, waiter, others);
    tenant->count++;
    tenant->bytes += waiter->bytes;
    room->count++;
    room->bytes += waiter->bytes;
}

static void unseat(struct waiter *waiter)
{
    struct waiting_room *room = waiter->room;
    struct tenant *tenant = waiter->tenant;
    if (!tenant)
        return;
    waiter->tenant = NULL;
    LIST_REMOVE(waiter, others);
    room->count--;
    room->bytes -= waiter->bytes;
    tenant->bytes -= waiter->bytes;
    if (--tenant->count == 0) {
        LIST_REMOVE(tenant, others);
        free(tenant);
    }
}

/* The newest waiter of the namespace that holds most of what has run short. In a tie that is the
 * newcomer. */
static struct waiter *next_to_give_way(const struct waiter *newcomer)
{
    const bool lacks_bytes = newcomer->room->bytes > MAX_WAITING_BYTES;
    const struct tenant *largest = newcomer->tenant;
    for (const struct tenant *t = LIST_FIRST(&newcomer->room->tenants); t; t = LIST_NEXT(t, others))
        if (lacks_bytes ? t->bytes > largest->bytes : t->count > largest->count)
            largest = t;
    return LIST_FIRST(&largest->newest_first);
}

static void keep_to_budget(struct waiter *newcomer)
{
    const struct waiting_room *room = newcomer->room;
    while (newcomer->tenant &&
           (room->bytes > MAX_WAITING_BYTES || room->count > newcomer->posted->most_waiting)) {
        struct waiter *leaving = next_to_give_way(newcomer);
        leaving->is_dismissed = true;
        unseat(leaving);
        connection_wake(leaving->posted->connection);
    }
}

/* ---- A waiter -------------------------------------------------------------------------------- */

void waiter_expect(struct waiter *waiter)
{
    pthread_mutex_lock(&waiter->room->lock);
    waiter->awaited++;
    pthread_mutex_unlock(&waiter->room->lock);
}

void waiter_notify(struct waiter *waiter)
{
    pthread_mutex_lock(&waiter->room->lock);
    if (--waiter->awaited == 0 && waiter->tenant)
        connection_wake(waiter->posted->connection);
    pthread_mutex_unlock(&waiter->room->lock);
}

bool waiter_must_wait(struct waiter *waiter)
{
    pthread_mutex_lock(&waiter->room->lock);
    const bool would_wait =
        waiter->awaited > 0 && !waiter->is_dismissed && clock_now() < waiter->posted->deadline;
    if (would_wait && !waiter->tenant) {
        seat(waiter);
        keep_to_budget(waiter);
    } else if (!would_wait) {
        unseat(waiter);
    }
    const bool is_seated = waiter->tenant != NULL;
    pthread_mutex_unlock(&waiter->room->lock);
    return is_seated;
}

void waiting_write_metrics(struct waiting_room *room, struct buffer *out)
{
    pthread_mutex_lock(&room->lock);
    gauge_write(out, "osfilter_webhook_waiting_reviews",
                "Reviews that wait for a registry or a pull Secret.", (double)room->count);
    gauge_write(out, "osfilter_webhook_waiting_bytes", "What they hold.", (double)room->bytes);
    pthread_mutex_unlock(&room->lock);
}
