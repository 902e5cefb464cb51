/* Tells a host that cannot be reached from one image that cannot be read. A host's token server and
 * its storage count as part of it. */
#include <math.h>

#include "cli/registry/repository.h"
#include "cli/util/clock.h"
#include "common/bounds.h"

/* A failure that took this long was a time-out. The shortest, for a lost SYN, is 3 s. */
static const double slow_failure_seconds = 2.5;

/* The facts that are kept of a host. */
#define RESPONDED "responded" /* empty: some request has had a status */
#define ANSWERED "answered"   /* double: when a look-up last reached it */
#define OUTAGE "outage"       /* the cause */

static void put_fact(struct repository *r, const char *fact, struct text value, double seconds)
{
    struct buffer key = { 0 };
    buffer_printf(&key, "host %s %s", fact, r->image->host);
    if (!key.failed)
        cache_put(r->registry->cache, buffer_text(&key), value, seconds);
    buffer_free(&key);
}

static bool get_fact(struct repository *r, const char *fact, struct buffer *value)
{
    struct buffer key = { 0 };
    buffer_printf(&key, "host %s %s", fact, r->image->host);
    const bool is_known = !key.failed && cache_get(r->registry->cache, buffer_text(&key), value);
    buffer_free(&key);
    return is_known;
}

static bool has_ever_responded(struct repository *r)
{
    struct buffer value = { 0 };
    const bool has_responded = get_fact(r, RESPONDED, &value);
    buffer_free(&value);
    return has_responded;
}

static bool has_answered_since(struct repository *r, double start)
{
    struct buffer value = { 0 };
    const bool has_answered =
        get_fact(r, ANSWERED, &value) && *BUFFER_ITEMS(&value, double) > start;
    buffer_free(&value);
    return has_answered;
}

void repository_note_response(struct repository *r)
{
    put_fact(r, RESPONDED, text_of(""), INFINITY);
}

void repository_note_outcome(struct repository *r, double start, struct image_answer *answer)
{
    const double now = clock_now();
    if (r->requests_left == MAX_REQUESTS_PER_IMAGE) /* It asked nothing. */
        return;
    if (answer->outcome != IMAGE_UNREACHABLE) {
        put_fact(r, ANSWERED, (struct text){ (const char *)&now, sizeof now }, INFINITY);
        put_fact(r, OUTAGE, text_of(""), 0);
        return;
    }
    answer->has_host_timed_out =
        now - start > slow_failure_seconds && !has_answered_since(r, start);
    if (!r->registry->options->is_multi_tenant &&
        (answer->has_host_timed_out || !has_ever_responded(r)))
        put_fact(r, OUTAGE, buffer_text(&answer->text), INFINITY);
}

bool repository_recall_outage(struct repository *r)
{
    struct buffer cause = { 0 };
    const bool has_outage = get_fact(r, OUTAGE, &cause);
    if (has_outage)
        image_answer_fail(r->answer, IMAGE_UNREACHABLE, "%s", buffer_string(&cause));
    buffer_free(&cause);
    return has_outage;
}
