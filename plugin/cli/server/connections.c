#include "cli/server/connections.h"

#include <gnutls/gnutls.h>
#include <linux/sockios.h>
#include <linux/tcp.h>
#include <math.h>
#include <netinet/in.h>
#include <sys/ioctl.h>
#include <sys/param.h>

#include "cli/util/clock.h"
#include "cli/util/terminal.h"
#include "common/bounds.h"

/* ---- Under the lock -------------------------------------------------------------------------- */

static enum turn suspend(struct connection *c, double wake_at)
{
    if (c->phase == PHASE_CLOSING || c->set->is_closed)
        return TURN_NEVER;
    c->is_suspended = true;
    c->wake_at = wake_at;
    MHD_suspend_connection(c->http);
    return TURN_LATER;
}

static void resume(struct connection *c)
{
    if (c->is_suspended)
        MHD_resume_connection(c->http);
    c->is_suspended = false;
}

static void want_room(struct connection *c, size_t bytes)
{
    c->set->wanting_room += (size_t)(bytes > 0) - (size_t)(c->room_wanted > 0);
    c->room_wanted = bytes;
}

static void give_out_room(struct connections *set)
{
    while (set->wanting_room > 0) {
        struct connection *c, *next = NULL;
        LIST_FOREACH (c, &set->all, link)
            if (c->room_wanted > 0 &&
                (!next || c->room_wanted < next->room_wanted ||
                 (c->room_wanted == next->room_wanted && c->since < next->since)))
                next = c;
        if (!next || set->room_taken + next->room_wanted > set->room_limit)
            return;
        set->room_taken += next->room = next->room_wanted;
        next->bytes_due = 0; /* It has a piece that we have yet to take. */
        want_room(next, 0);
        resume(next);
    }
}

/* libmicrohttpd then sees the end of the stream, and cleans up. */
static void disconnect(struct connection *c)
{
    if (c->phase == PHASE_CLOSING)
        return;
    /* Or the kernel would keep what the client has not read. */
    if (c->phase == PHASE_SENDING)
        setsockopt(c->socket, SOL_SOCKET, SO_LINGER, &(struct linger){ 1, 0 },
                   sizeof(struct linger));
    shutdown(c->socket, SHUT_RDWR);
    c->phase = PHASE_CLOSING;
    c->set->count--;
    want_room(c, 0);
    resume(c);
}

/* The kernel is asked, so that our own lack of CPU time never counts against a client. */
static bool is_waiting_for_client(const struct connection *c)
{
    int bytes = 0;
    if (c->phase == PHASE_SENDING)
        return ioctl(c->socket, SIOCOUTQ, &bytes) == 0 && bytes > 0;
    return ioctl(c->socket, SIOCINQ, &bytes) == 0 && (size_t)bytes < c->bytes_due;
}

static void update_lag(struct connection *c)
{
    struct tcp_info info = { 0 };
    getsockopt(c->socket, IPPROTO_TCP, TCP_INFO, &info, &(socklen_t){ sizeof info });
    const uint64_t moved = info.tcpi_bytes_received + info.tcpi_bytes_acked;
    const double earned = (double)(moved - c->bytes_moved) / MIN_CLIENT_BYTES_PER_SECOND;
    const double lag = c->lag + (is_waiting_for_client(c) ? TICK_SECONDS : 0) - earned;
    c->lag = MAX(lag, 0);
    c->bytes_moved = moved;
}

static bool has_stalled(const struct connection *c)
{
    return c->lag >= MAX_STALL_SECONDS;
}

/* The newest connection is always a candidate. */
static struct connection *next_to_evict(const struct connections *set)
{
    struct connection *c, *next = LIST_FIRST(&set->all);
    LIST_FOREACH (c, &set->all, link) {
        if (c->phase == PHASE_CLOSING || c->phase == PHASE_ANSWERING ||
            (c->is_suspended && !has_stalled(c)))
            continue;
        if (has_stalled(c) != has_stalled(next) ? has_stalled(c) : c->since <= next->since)
            next = c;
    }
    return next;
}

/* ---- One connection -------------------------------------------------------------------------- */

void connections_add(struct connections *set, struct connection *c, struct MHD_Connection *http)
{
    const int socket = MHD_get_connection_info(http, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd;
    *c = (struct connection){
        .set = set, .http = http, .socket = socket, .since = clock_now(), .bytes_due = 1
    };
    pthread_mutex_lock(&set->lock);
    LIST_INSERT_HEAD(&set->all, c, link);
    if (++set->count > set->limit) {
        disconnect(next_to_evict(set));
        set->evicted++;
    }
    pthread_mutex_unlock(&set->lock);
}

void connection_remove(struct connection *c)
{
    pthread_mutex_lock(&c->set->lock);
    LIST_REMOVE(c, link);
    c->set->count -= c->phase != PHASE_CLOSING;
    pthread_mutex_unlock(&c->set->lock);
}

void connection_set_phase(struct connection *c, enum phase phase)
{
    const double now = clock_now();
    pthread_mutex_lock(&c->set->lock);
    if (c->phase != PHASE_CLOSING) {
        c->phase = phase;
        c->since = now;
        c->lag = 0;
        c->bytes_due = 1;
    }
    pthread_mutex_unlock(&c->set->lock);
}

void connection_note_read(struct connection *c)
{
    const union MHD_ConnectionInfo *tls =
        MHD_get_connection_info(c->http, MHD_CONNECTION_INFO_GNUTLS_SESSION);
    c->bytes_due = tls && gnutls_record_check_pending(tls->tls_session) > 0 ? 0 : 1;
}

enum turn connection_await_room(struct connection *c, size_t bytes, size_t bytes_due)
{
    const size_t least_window = 1024;
    pthread_mutex_lock(&c->set->lock);
    if (c->room == 0 && c->phase != PHASE_CLOSING && !c->set->is_closed) {
        c->bytes_due = MIN(bytes_due, least_window);
        want_room(c, bytes);
        give_out_room(c->set);
    }
    const enum turn turn = c->room > 0 ? TURN_NOW : suspend(c, INFINITY);
    pthread_mutex_unlock(&c->set->lock);
    return turn;
}

enum turn connection_await_wake(struct connection *c, double deadline)
{
    pthread_mutex_lock(&c->set->lock);
    const enum turn turn = c->is_woken ? TURN_NOW : suspend(c, deadline);
    c->is_woken = false;
    pthread_mutex_unlock(&c->set->lock);
    return turn;
}

void connection_wake(struct connection *c)
{
    pthread_mutex_lock(&c->set->lock);
    c->is_woken = !c->is_suspended;
    resume(c);
    pthread_mutex_unlock(&c->set->lock);
}

bool connection_set_room(struct connection *c, size_t bytes)
{
    struct connections *set = c->set;
    pthread_mutex_lock(&set->lock);
    const bool fits = bytes <= c->room || set->room_taken / 2 < set->room_limit;
    if (fits && bytes != c->room) {
        set->room_taken += bytes - c->room;
        c->room = bytes;
        give_out_room(set);
    }
    pthread_mutex_unlock(&set->lock);
    return fits;
}

/* ---- All of them ----------------------------------------------------------------------------- */

size_t connections_tick(struct connections *set, double idle_limit)
{
    struct connection *c;
    size_t slow = 0, stalled = 0;
    const double now = clock_now();
    pthread_mutex_lock(&set->lock);
    const bool lacks_room = set->wanting_room > 0 || set->room_taken > set->room_limit;
    LIST_FOREACH (c, &set->all, link) {
        if (c->phase == PHASE_CLOSING)
            continue;
        if (c->phase != PHASE_IDLE && c->phase != PHASE_ANSWERING)
            update_lag(c);
        const bool is_idle = c->phase <= PHASE_IDLE;
        if (now - c->since >= (is_idle ? idle_limit : MAX_REQUEST_SECONDS)) {
            disconnect(c);
            slow += !is_idle;
        } else if (lacks_room && has_stalled(c) && c->room + c->room_wanted > 0) {
            disconnect(c);
            stalled++;
        } else if (now >= c->wake_at) {
            resume(c);
        }
    }
    const size_t left = set->count, evicted = set->evicted;
    set->evicted = 0;
    pthread_mutex_unlock(&set->lock);

    if (slow > 0)
        complain("closed %zu connection(s) at the limit of %d s for a request or its response",
                 slow, MAX_REQUEST_SECONDS);
    if (stalled > 0)
        complain("closed %zu stalled connection(s), as other requests need the memory", stalled);
    if (evicted > 0)
        complain("closed the %zu longest-waiting connection(s) at the limit of %zu", evicted,
                 set->limit);
    return left;
}

void connections_close_all(struct connections *set)
{
    struct connection *c;
    pthread_mutex_lock(&set->lock);
    set->is_closed = true;
    LIST_FOREACH (c, &set->all, link)
        disconnect(c);
    pthread_mutex_unlock(&set->lock);
}

size_t connections_count(struct connections *set)
{
    pthread_mutex_lock(&set->lock);
    size_t count = set->count;
    pthread_mutex_unlock(&set->lock);
    return count;
}
