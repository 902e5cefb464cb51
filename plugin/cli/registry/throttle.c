#include "cli/registry/throttle.h"

#include <stdlib.h>

#include "cli/util/clock.h"

enum {
    /* A look-up that hangs, or waits for another, gives up its turn after this long. */
    TURN_SECONDS = 2,
    /* An empty lane is forgotten this long after its last refusal. */
    LANE_SECONDS = 10,
};

struct lane {
    struct digest quota;
    LIST_ENTRY(lane) others;
    TAILQ_HEAD(, ticket) tickets;
    double width; /* how many may send at once */
    double refused_at;
    struct pace pace;
};

struct throttle {
    pthread_mutex_t lock;
    pthread_cond_t changed;
    LIST_HEAD(, lane) lanes;
};

struct throttle *throttle_new(void)
{
    struct throttle *throttle = malloc(sizeof *throttle);
    if (throttle) {
        *throttle = (struct throttle){ .lock = PTHREAD_MUTEX_INITIALIZER };
        clock_condition_init(&throttle->changed);
    }
    return throttle;
}

void throttle_free(struct throttle *throttle)
{
    if (!throttle)
        return;
    for (struct lane *lane = LIST_FIRST(&throttle->lanes), *next; lane; lane = next) {
        next = LIST_NEXT(lane, others);
        free(lane);
    }
    pthread_cond_destroy(&throttle->changed);
    free(throttle);
}

/* ---- Under the lock -------------------------------------------------------------------------- */

/* Drops the forgotten ones on its way. */
static struct lane *find_lane(struct throttle *throttle, const struct digest *quota)
{
    for (struct lane *lane = LIST_FIRST(&throttle->lanes), *next; lane; lane = next) {
        next = LIST_NEXT(lane, others);
        if (TAILQ_EMPTY(&lane->tickets) && clock_now() > lane->refused_at + LANE_SECONDS) {
            LIST_REMOVE(lane, others);
            free(lane);
        } else if (strcmp(lane->quota.string, quota->string) == 0) {
            return lane;
        }
    }
    return NULL;
}

static struct lane *find_or_add_lane(struct throttle *throttle, const struct digest *quota)
{
    struct lane *lane = find_lane(throttle, quota);
    if (!lane && (lane = malloc(sizeof *lane))) {
        *lane = (struct lane){ .quota = *quota };
        TAILQ_INIT(&lane->tickets);
        LIST_INSERT_HEAD(&throttle->lanes, lane, others);
    }
    return lane;
}

static void enter_lane(struct ticket *ticket, struct lane *lane)
{
    ticket->lane = lane;
    ticket->active_until = clock_now() + TURN_SECONDS;
    if (lane)
        TAILQ_INSERT_TAIL(&lane->tickets, ticket, in_lane);
}

static bool has_turn(const struct ticket *ticket, double now)
{
    const struct lane *lane = ticket->lane;
    if (!lane || lane->pace.is_futile)
        return true;
    double wanted_width = 1;
    for (const struct ticket *ahead = TAILQ_FIRST(&lane->tickets); ahead != ticket;
         ahead = TAILQ_NEXT(ahead, in_lane))
        wanted_width += ahead->active_until > now;
    return wanted_width <= lane->width;
}

static void unlock_after_change(struct throttle *throttle)
{
    pthread_cond_broadcast(&throttle->changed);
    pthread_mutex_unlock(&throttle->lock);
}

/* ---- Tickets --------------------------------------------------------------------------------- */

void ticket_join(struct ticket *ticket)
{
    pthread_mutex_lock(&ticket->throttle->lock);
    enter_lane(ticket, find_lane(ticket->throttle, &ticket->quota));
    pthread_mutex_unlock(&ticket->throttle->lock);
}

void ticket_leave(struct ticket *ticket)
{
    if (!ticket->lane)
        return;
    pthread_mutex_lock(&ticket->throttle->lock);
    TAILQ_REMOVE(&ticket->lane->tickets, ticket, in_lane);
    ticket->lane = NULL;
    unlock_after_change(ticket->throttle);
}

bool ticket_await_turn(struct ticket *ticket, double not_before)
{
    struct throttle *throttle = ticket->throttle;
    pthread_mutex_lock(&throttle->lock);
    const double now = clock_now(), moment = now + 0.1;
    const bool may_send = now >= not_before && has_turn(ticket, now);
    ticket->active_until = now + TURN_SECONDS;
    if (!may_send)
        clock_wait(&throttle->changed, &throttle->lock,
                   not_before > now && not_before < moment ? not_before : moment);
    pthread_mutex_unlock(&throttle->lock);
    return may_send;
}

void ticket_note_refusal(struct ticket *ticket)
{
    pthread_mutex_lock(&ticket->throttle->lock);
    if (!ticket->lane)
        enter_lane(ticket, find_or_add_lane(ticket->throttle, &ticket->quota));
    struct lane *lane = ticket->lane;
    if (lane) {
        lane->width = lane->width > 2 ? lane->width / 2 : 1;
        lane->refused_at = clock_now();
    }
    pthread_mutex_unlock(&ticket->throttle->lock);
}

void ticket_note_answer(struct ticket *ticket, double paused)
{
    struct lane *lane = ticket->lane;
    if (!lane)
        return;
    pthread_mutex_lock(&ticket->throttle->lock);
    lane->width += 0.25;
    lane->pace = (struct pace){ clock_now(), paused, lane->pace.is_futile && paused == 0 };
    unlock_after_change(ticket->throttle);
}

void ticket_note_futility(struct ticket *ticket)
{
    if (!ticket->lane)
        return;
    pthread_mutex_lock(&ticket->throttle->lock);
    ticket->lane->pace.is_futile = true;
    ticket->lane->pace.paused = 0;
    unlock_after_change(ticket->throttle);
}

struct pace ticket_pace(const struct ticket *ticket)
{
    if (!ticket->lane)
        return (struct pace){ 0 };
    pthread_mutex_lock(&ticket->throttle->lock);
    const struct pace pace = ticket->lane->pace;
    pthread_mutex_unlock(&ticket->throttle->lock);
    return pace;
}
