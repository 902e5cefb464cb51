/* Sends fewer requests at once to a host that answers 429. For any thread.
 *
 * The look-ups that it has refused queue in a lane, and only the first few may send: each refusal
 * halves their number, and each answer raises it a little. A host that has refused nothing has no
 * lane, and nothing waits for it. */
#ifndef CLI_REGISTRY_THROTTLE_H
#define CLI_REGISTRY_THROTTLE_H

#include <sys/queue.h>

#include "cli/registry/digest.h"

struct throttle *throttle_new(void);
void throttle_free(struct throttle *throttle);

/* One look-up's place. Give the first two members, and leave once it is done. */
struct ticket {
    struct throttle *throttle;
    struct digest quota; /* names the host and the login, since each login has its own */

    struct lane *lane; /* NULL until it joins */
    TAILQ_ENTRY(ticket) in_lane;
    double active_until;
};

/* Joins the lane, if there is one. */
void ticket_join(struct ticket *ticket);
void ticket_leave(struct ticket *ticket);

/* True if it is past `not_before`, and this ticket's turn. If not, it waits a tenth of a second. */
bool ticket_await_turn(struct ticket *ticket, double not_before);

/* Joins the lane, and narrows it. */
void ticket_note_refusal(struct ticket *ticket);

/* `paused` is the seconds for which that request had to pause, in all. */
void ticket_note_answer(struct ticket *ticket, double paused);

/* No pause has helped, as when a quota is spent. Nothing queues until one helps again. */
void ticket_note_futility(struct ticket *ticket);

/* What has been learnt of the host. All zero for a ticket in no lane. */
struct pace {
    double answered_at;
    double paused; /* before that answer */
    bool is_futile;
};

struct pace ticket_pace(const struct ticket *ticket);

#endif
