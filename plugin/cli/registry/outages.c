/* Tells a host that cannot be reached from one image that cannot be read. A host's token server and
 * its storage count as part of it. */
#include <math.h>
#include <stdio.h>

#include "cli/registry/repository.h"
#include "cli/util/clock.h"
#include "common/bounds.h"

/* A failure that took this long was a time-out. The shortest, for a lost SYN, is 3 s. */
static const double slow_failure_seconds = 2.5;

/* What the cache keeps of a host. */
enum fact {
    RESPONDED, /* empty: some request has had a status */
    ANSWERED,  /* double: when a look-up last reached it */
    OUTAGE,    /* the cause */
    SILENT,    /* empty */
};

struct fact_key {
    char string[sizeof "host 0 " + sizeof(((struct reference *)0)->host)];
};

static struct fact_key key_of(const struct reference *image, enum fact fact)
{
    struct fact_key key;
    snprintf(key.string, sizeof key.string, "host %c %s", '0' + fact, image->host);
    return key;
}

static void put_fact(struct repository *r, enum fact fact, struct text value, double seconds)
{
    cache_put(r->registry->cache, text_of(key_of(r->image, fact).string), value, seconds);
}

static bool has_ever_responded(struct repository *r)
{
    return cache_has(r->registry->cache, text_of(key_of(r->image, RESPONDED).string));
}

static bool has_answered_since(struct repository *r, double start)
{
    double answered_at;
    return cache_peek_as_of(r->registry->cache, text_of(key_of(r->image, ANSWERED).string), start,
                            &answered_at, sizeof answered_at) &&
           answered_at > start;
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
    const bool has_outage =
        cache_get(r->registry->cache, text_of(key_of(r->image, OUTAGE).string), &cause);
    if (has_outage)
        image_answer_fail(r->answer, IMAGE_UNREACHABLE, "%s", buffer_string(&cause));
    buffer_free(&cause);
    return has_outage;
}

void registry_set_silent(struct registry *registry, const struct reference *image, double seconds)
{
    cache_put(registry->cache, text_of(key_of(image, SILENT).string), text_of(""), seconds);
}

bool registry_is_silent(struct registry *registry, const struct reference *image)
{
    return cache_has(registry->cache, text_of(key_of(image, SILENT).string));
}
