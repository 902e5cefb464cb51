#include "cli/webhook/lookups.h"

#include <math.h>
#include <stdlib.h>
#include <sys/param.h>

#include "cli/registry/cache.h"
#include "cli/server/metrics.h"
#include "cli/util/clock.h"
#include "cli/util/memory.h"
#include "cli/util/terminal.h"
#include "common/bounds.h"

enum {
    FAILURE_SECONDS = 15,
    LONGEST_RETRY_AFTER = 600,
};

struct lookups {
    struct registry *registry;
    struct cache *cache;
    struct fetches *fetches;
    struct fetches *retries; /* one for each host that is silent */
    double tag_seconds;
};

static const char *const outcome_words[] = {
    [IMAGE_READ] = "read",
    [IMAGE_BAD_NAME] = "bad-name",
    [IMAGE_NOT_FOUND] = "not-found",
    [IMAGE_DENIED] = "denied",
    [IMAGE_PRIVATE_ADDRESS] = "private-address",
    [IMAGE_NO_LOGIN] = "helper-failed",
    [IMAGE_RATE_LIMITED] = "rate-limited",
    [IMAGE_UNREACHABLE] = "unreachable",
    [IMAGE_BAD_RESPONSE] = "bad-response",
    [IMAGE_LATE] = "late",
    [IMAGE_OVER_LIMIT] = "over-limit",
};

static struct metric images_total = METRIC(
    "osfilter_webhook_images_total", "What a review had of each image that it needed.", "outcome");
static struct metric lookups_total =
    METRIC("osfilter_image_lookups_total", "Look-ups at a registry that have ended.", "outcome");
static struct metric lookup_duration =
    METRIC("osfilter_image_lookup_duration_seconds", "How long they took.", "outcome");

/* ---- The cache ------------------------------------------------------------------------------- */

/* A cached value is this, then the cause if the last look-up failed, and then any platforms. Those
 * outlast a failure that says nothing of the image. */
struct record {
    enum image_outcome outcome; /* of the last look-up */
    double ask_again_at;
    double read_at;
    size_t cause_len;
};

struct recalled {
    struct record record;
    struct text cause;
    struct text platforms;
    struct buffer value;
};

static void put_key(const struct reference *image, struct text logins, struct buffer *key)
{
    buffer_puts(key, "image ");
    reference_write(image, key);
    if (logins.len > 0) {
        const struct digest digest = digest_of(logins);
        buffer_printf(key, " %s", digest.string);
    }
}

/* It has no platforms, and has expired, if the cache has none. Free `value`. */
static struct recalled recall(struct lookups *lookups, struct text key, double time)
{
    struct recalled old = { .record.ask_again_at = -INFINITY };
    if (!cache_get_as_of(lookups->cache, key, time, &old.value))
        return old;
    memcpy(&old.record, old.value.data, sizeof old.record);
    const size_t start = sizeof old.record + old.record.cause_len;
    old.cause = (struct text){ old.value.data + sizeof old.record, old.record.cause_len };
    old.platforms = (struct text){ old.value.data + start, old.value.len - start };
    return old;
}

static bool is_fresh(struct lookups *lookups, struct text key, double time)
{
    struct record record;
    return cache_peek_as_of(lookups->cache, key, time, &record, sizeof record) &&
           time < record.ask_again_at;
}

static double seconds_to_keep(const struct lookups *lookups, const struct reference *image,
                              const struct image_answer *answer)
{
    const double tag_seconds = lookups->tag_seconds, asked = answer->retry_after;
    const double usual = tag_seconds < FAILURE_SECONDS ? tag_seconds : FAILURE_SECONDS;
    if (answer->outcome == IMAGE_READ)
        return image->tag[0] ? tag_seconds : INFINITY;
    return asked < usual ? usual : asked < LONGEST_RETRY_AFTER ? asked : LONGEST_RETRY_AFTER;
}

static void remember(struct lookups *lookups, struct text key, const struct reference *image,
                     const struct image_answer *answer)
{
    const size_t failures = memory_failures();
    const double now = clock_now();
    struct record record = { answer->outcome, .read_at = now,
                             .ask_again_at = now + seconds_to_keep(lookups, image, answer) };
    if (answer->outcome != IMAGE_READ)
        record.cause_len = answer->text.len;

    struct recalled old = { 0 };
    if (answer->outcome >= IMAGE_FIRST_TEMPORARY)
        old = recall(lookups, key, now);
    if (old.platforms.len > 0)
        record.read_at = old.record.read_at;
    const bool has_platforms = answer->outcome == IMAGE_READ || old.platforms.len > 0;
    const double end =
        has_platforms && image->tag[0] ? record.read_at + MAX_TAG_SECONDS : record.ask_again_at;

    struct buffer value = { 0 };
    buffer_append(&value, &record, sizeof record);
    buffer_append(&value, answer->text.data, answer->text.len);
    buffer_append(&value, old.platforms.data, old.platforms.len);
    if (memory_failures() == failures)
        cache_put(lookups->cache, key, buffer_text(&value), end - now);
    buffer_free(&value);
    buffer_free(&old.value);
}

/* ---- A look-up, on its own thread ------------------------------------------------------------ */

/* False if the host timed out. It is silent from then until a look-up ends otherwise. */
static bool ask_registry(struct lookups *lookups, struct text key, struct text logins,
                         const struct reference *image)
{
    const double start = clock_now();
    struct image_answer answer = { 0 };
    registry_read(lookups->registry, image, logins, &answer);
    const struct labels outcome = LABELS(outcome_words[answer.outcome]);
    counter_add(&lookups_total, outcome, 1);
    histogram_observe(&lookup_duration, outcome, clock_now() - start);
    remember(lookups, key, image, &answer);
    buffer_free(&answer.text);
    if (!answer.has_host_timed_out)
        registry_set_silent(lookups->registry, image, 0);
    return !answer.has_host_timed_out;
}

static void look_up(void *context, const struct fetch_order *order)
{
    struct lookups *lookups = context;
    struct reference image;
    /* Another may have ended since the review looked in the cache. */
    if (is_fresh(lookups, order->key, clock_now()) || reference_parse(order->name, &image) ||
        ask_registry(lookups, order->key, order->logins, &image))
        return;
    registry_set_silent(lookups->registry, &image, MAX_SILENT_HOST_SECONDS);
    fetches_start(lookups->retries, &(struct fetch_order){ order->host, order->host, order->name });
}

/* So a host is used once it is back, whether or not a pod has asked meanwhile. No pod's login is
 * sent, since a refusal too shows that. */
static void retry_silent_host(void *context, const struct fetch_order *order)
{
    struct lookups *lookups = context;
    struct reference image;
    struct buffer key = { 0 };
    if (reference_parse(order->name, &image))
        return;
    put_key(&image, text_of(""), &key);
    for (int pause = 1; !key.failed && registry_pause(lookups->registry, pause) &&
                        registry_is_silent(lookups->registry, &image);
         pause = MIN(2 * pause, FAILURE_SECONDS))
        ask_registry(lookups, buffer_text(&key), text_of(""), &image);
    buffer_free(&key);
}

/* ---- A review's images ----------------------------------------------------------------------- */

void lookups_start(struct lookups *lookups, struct text keyring, struct waiter *waiter,
                   struct wanted_image *image)
{
    struct reference reference;
    if (reference_parse(image->name, &reference))
        return;
    struct buffer logins = { 0 };
    registry_match_logins(lookups->registry, &reference, keyring, &logins);
    put_key(&reference, buffer_text(&logins), &image->key);
    const struct fetch_order order = { buffer_text(&image->key), text_of(reference.host),
                                       image->name, buffer_text(&logins) };
    /* Part of a key could give one login's answer to another. */
    if (!image->key.failed && !is_fresh(lookups, order.key, waiter->posted->received_at)) {
        image->is_host_silent = registry_is_silent(lookups->registry, &reference);
        fetches_request(lookups->fetches, &order, waiter, &image->ticket);
        if (image->is_host_silent) /* The look-up goes on, for the next pod. */
            lookups_withdraw(lookups, image);
    }
    buffer_free(&logins);
}

void lookups_withdraw(struct lookups *lookups, struct wanted_image *image)
{
    fetches_withdraw(lookups->fetches, &image->ticket);
}

static void explain_absence(const struct waiter *waiter, const struct wanted_image *image,
                            struct image_answer *answer)
{
    if (image->is_host_silent)
        image_answer_fail(answer, IMAGE_UNREACHABLE,
                          "the registry last timed out, and no pod waits for it until it answers");
    else if (waiter->is_dismissed)
        image_answer_fail(answer, IMAGE_OVER_LIMIT, "too many reviews are waiting for registries");
    else if (image->ticket.limit)
        image_answer_fail(answer, IMAGE_OVER_LIMIT, "too many look-ups are in flight%s",
                          image->ticket.limit);
    else if (clock_now() >= waiter->posted->deadline)
        image_answer_fail(answer, IMAGE_LATE, "the registry has not answered in time");
    else
        image_answer_fail(answer, IMAGE_OVER_LIMIT, "there was no memory to keep the answer");
}

double lookups_answer(struct lookups *lookups, const struct waiter *waiter,
                      const struct wanted_image *image, struct image_answer *answer,
                      struct buffer *caveat)
{
    struct reference reference;
    if (image->key.len == 0 && !image_name_parse(image->name, &reference, answer))
        return 0;
    struct recalled known = recall(lookups, buffer_text(&image->key), waiter->posted->received_at);
    if (waiter->posted->received_at >= known.record.ask_again_at)
        explain_absence(waiter, image, answer);
    else if (known.record.outcome != IMAGE_READ)
        image_answer_fail(answer, known.record.outcome, "%.*s", TEXT_ARGS(known.cause));

    if (known.platforms.len > 0 && answer->outcome != IMAGE_READ) {
        buffer_printf(caveat, "it was read %.0f s ago, and now %s",
                      clock_now() - known.record.read_at, buffer_string(&answer->text));
        buffer_free(&answer->text);
        *answer = (struct image_answer){ IMAGE_READ, .caveat = buffer_string(caveat) };
    }
    buffer_append(&answer->text, known.platforms.data, known.platforms.len);
    buffer_free(&known.value);
    return answer->outcome == IMAGE_READ && !answer->caveat ? known.record.ask_again_at : 0;
}

void lookups_count(enum image_outcome outcome, size_t images)
{
    counter_add(&images_total, LABELS(outcome_words[outcome]), images);
}

/* ---- The whole ------------------------------------------------------------------------------- */

struct lookups *lookups_new(struct registry *registry, double tag_seconds)
{
    const struct fetch_places places = { MAX_LOOKUPS, MAX_LOOKUPS_PER_HOST,
                                         MAX_LOOKUPS_PER_NAMESPACE };
    struct lookups *lookups = malloc(sizeof *lookups);
    struct fetches *fetches = lookups ? fetches_new(places, look_up, lookups) : NULL;
    struct fetches *retries = fetches
                                  ? fetches_new((struct fetch_places){ MAX_RETRIED_HOSTS, 1, 1 },
                                                retry_silent_host, lookups)
                                  : NULL;
    if (!retries) {
        fetches_free(fetches);
        free(lookups);
        return NULL;
    }
    *lookups =
        (struct lookups){ registry, registry_cache(registry), fetches, retries, tag_seconds };
    /* An alert needs to see these rise from 0. */
    for (size_t i = 0; i < COUNT_OF(outcome_words); i++) {
        counter_add(&images_total, LABELS(outcome_words[i]), 0);
        if (i != IMAGE_BAD_NAME && i < IMAGE_LATE)
            counter_add(&lookups_total, LABELS(outcome_words[i]), 0);
    }
    return lookups;
}

void lookups_free(struct lookups *lookups)
{
    if (!lookups)
        return;
    /* Only a name server can hold one up, and the resolver has its own time-out. */
    registry_interrupt(lookups->registry);
    fetches_free(lookups->fetches);
    fetches_free(lookups->retries);
    free(lookups);
}

void lookups_write_metrics(struct lookups *lookups, struct buffer *out)
{
    counter_write(&images_total, out);
    counter_write(&lookups_total, out);
    histogram_write(&lookup_duration, out);
    gauge_write(out, "osfilter_image_lookups_in_flight", "Look-ups that have not ended.",
                (double)fetches_in_flight(lookups->fetches));
    gauge_write(out, "osfilter_image_cache_bytes", "What the cache of images and logins holds.",
                (double)cache_bytes(lookups->cache));
}
