#include "cli/webhook/lookups.h"

#include <math.h>
#include <stdlib.h>
#include <sys/queue.h>

#include "cli/registry/cache.h"
#include "cli/server/metrics.h"
#include "cli/util/clock.h"
#include "cli/util/terminal.h"
#include "common/bounds.h"

enum {
    FAILURE_SECONDS = 15,
    LONGEST_RETRY_AFTER = 600,
};

/* In the cache, this comes before the answer's text. */
struct answer_record {
    double read_at;
    double ask_again_at;
    enum image_outcome outcome;
    bool is_stale; /* the registry has since been asked, and was down */
};

struct lookup {
    struct lookups *lookups;
    LIST_ENTRY(lookup) in_flight;
    struct reference image;
    struct buffer key, logins, namespace;

    unsigned users; /* its thread, and each request that waits */
    bool is_done;
    pthread_cond_t done;
    struct image_answer answer;
};

struct lookups {
    struct registry *registry;
    struct cache *cache;
    double tag_seconds;

    pthread_mutex_t lock;
    LIST_HEAD(, lookup) in_flight;
    size_t in_flight_count;
    struct buffer threads; /* pthread_t, of each that has not been joined */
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

/* Replaces the answer. False if the cache has none. */
static bool recall(struct lookups *lookups, struct text key, struct answer_record *record,
                   struct image_answer *answer)
{
    answer->text.len = 0;
    if (!cache_get(lookups->cache, key, &answer->text))
        return false;
    memcpy(record, answer->text.data, sizeof *record);
    buffer_consume(&answer->text, sizeof *record);
    answer->outcome = record->outcome;
    return true;
}

static double seconds_to_keep(const struct lookup *lookup)
{
    const double tag_seconds = lookup->lookups->tag_seconds, asked = lookup->answer.retry_after;
    const double usual = tag_seconds < FAILURE_SECONDS ? tag_seconds : FAILURE_SECONDS;
    if (lookup->answer.outcome == IMAGE_READ)
        return lookup->image.tag[0] ? tag_seconds : INFINITY;
    return asked < usual ? usual : asked < LONGEST_RETRY_AFTER ? asked : LONGEST_RETRY_AFTER;
}

/* While the registry is down, the old answer takes the failure's place. */
static void remember(struct lookup *lookup)
{
    struct lookups *lookups = lookup->lookups;
    struct image_answer *answer = &lookup->answer, old = { 0 };
    const double now = clock_now();
    struct answer_record record = { now, now + seconds_to_keep(lookup), answer->outcome },
                         old_record;
    if (answer->outcome >= IMAGE_FIRST_TEMPORARY &&
        recall(lookups, buffer_text(&lookup->key), &old_record, &old) &&
        old.outcome == IMAGE_READ && now - old_record.read_at < MAX_TAG_SECONDS) {
        complain("%s/%s:%s: using the old answer, since %s", lookup->image.host, lookup->image.path,
                 lookup->image.tag, buffer_string(&answer->text));
        record =
            (struct answer_record){ old_record.read_at, record.ask_again_at, IMAGE_READ, true };
        image_answer_copy(answer, &old);
    }

    struct buffer value = { 0 };
    if (buffer_append(&value, &record, sizeof record) &&
        buffer_append(&value, answer->text.data, answer->text.len))
        cache_put(lookups->cache, buffer_text(&lookup->key), buffer_text(&value),
                  record.outcome == IMAGE_READ && lookup->image.tag[0]
                      ? record.read_at + MAX_TAG_SECONDS - now
                      : record.ask_again_at - now);
    buffer_free(&value);
    buffer_free(&old.text);
}

/* ---- One look-up. All but its thread run under the lock. ------------------------------------- */

static void release(struct lookup *lookup)
{
    if (--lookup->users > 0)
        return;
    pthread_cond_destroy(&lookup->done);
    buffer_free(&lookup->key);
    buffer_free(&lookup->logins);
    buffer_free(&lookup->namespace);
    buffer_free(&lookup->answer.text);
    free(lookup);
}

static void *run(void *context)
{
    struct lookup *lookup = context;
    struct lookups *lookups = lookup->lookups;
    const double start = clock_now();
    registry_read(lookups->registry, &lookup->image, buffer_text(&lookup->logins), &lookup->answer);
    const struct labels outcome = LABELS(outcome_words[lookup->answer.outcome]);
    counter_add(&lookups_total, outcome, 1);
    histogram_observe(&lookup_duration, outcome, clock_now() - start);
    remember(lookup);

    pthread_mutex_lock(&lookups->lock);
    lookup->is_done = true;
    pthread_cond_broadcast(&lookup->done);
    LIST_REMOVE(lookup, in_flight);
    lookups->in_flight_count--;
    release(lookup);
    pthread_mutex_unlock(&lookups->lock);
    return NULL;
}

/* What a request asks for. */
struct lookup_request {
    struct reference image;
    struct buffer key, logins;
    struct text namespace;
};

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

static struct lookup *launch(struct lookups *lookups, const struct lookup_request *request)
{
    struct lookup *lookup = malloc(sizeof *lookup);
    if (!lookup)
        return NULL;
    *lookup = (struct lookup){ .lookups = lookups, .image = request->image, .users = 1 };
    clock_condition_init(&lookup->done);
    pthread_t thread;
    join_finished_threads(&lookups->threads);
    if (!buffer_reserve(&lookups->threads, sizeof thread) ||
        !buffer_append(&lookup->key, request->key.data, request->key.len) ||
        !buffer_append(&lookup->logins, request->logins.data, request->logins.len) ||
        !buffer_append(&lookup->namespace, request->namespace.data, request->namespace.len) ||
        pthread_create(&thread, NULL, run, lookup) != 0) {
        release(lookup);
        return NULL;
    }
    buffer_append(&lookups->threads, &thread, sizeof thread);
    LIST_INSERT_HEAD(&lookups->in_flight, lookup, in_flight);
    lookups->in_flight_count++;
    return lookup;
}

/* If there is none, `scope` says which limit was met. */
static struct lookup *join_or_launch(struct lookups *lookups, const struct lookup_request *request,
                                     const char **scope)
{
    size_t for_namespace = 0, for_host = 0;
    for (struct lookup *other = LIST_FIRST(&lookups->in_flight); other;
         other = LIST_NEXT(other, in_flight)) {
        if (text_equal(buffer_text(&other->key), buffer_text(&request->key)))
            return other;
        for_namespace += text_equal(buffer_text(&other->namespace), request->namespace);
        for_host += strcmp(other->image.host, request->image.host) == 0;
    }
    *scope = for_namespace >= MAX_LOOKUPS_PER_NAMESPACE ? " for this namespace"
             : for_host >= MAX_LOOKUPS_PER_HOST         ? " at this registry"
                                                        : "";
    return **scope || lookups->in_flight_count >= MAX_LOOKUPS ? NULL : launch(lookups, request);
}

/* ---- Requests -------------------------------------------------------------------------------- */

static void start(struct lookups *lookups, const struct lookup_request *request,
                  struct wanted_image *image)
{
    /* A look-up fills the cache before it leaves the list, so under the lock it is in one of them. */
    pthread_mutex_lock(&lookups->lock);
    struct answer_record record;
    bool is_cached = recall(lookups, buffer_text(&request->key), &record, &image->answer);
    if (!is_cached || clock_now() >= record.ask_again_at) {
        const char *scope = "";
        struct lookup *lookup = join_or_launch(lookups, request, &scope);
        /* A registry that was down a moment ago is not worth holding each pod up for. */
        if (lookup && !(is_cached && record.is_stale)) {
            image->awaited = lookup;
            lookup->users++;
        }
        if (!is_cached && lookup)
            image_answer_fail(&image->answer, IMAGE_LATE, "the registry has not answered in time");
        else if (!is_cached)
            image_answer_fail(&image->answer, IMAGE_OVER_LIMIT, "too many look-ups are in flight%s",
                              scope);
    }
    pthread_mutex_unlock(&lookups->lock);
}

void lookups_start(struct lookups *lookups, struct text namespace, struct text keyring,
                   struct wanted_image *image)
{
    struct lookup_request request = { .namespace = namespace };
    if (!image_name_parse(image->name, &request.image, &image->answer))
        return;
    registry_match_logins(lookups->registry, &request.image, keyring, &request.logins);
    buffer_puts(&request.key, "image ");
    reference_write(&request.image, &request.key);
    if (request.logins.len > 0) {
        const struct digest logins = digest_of(buffer_text(&request.logins));
        buffer_printf(&request.key, " %s", logins.string);
    }
    if (request.key.failed || request.logins.failed)
        image_answer_fail(&image->answer, IMAGE_OVER_LIMIT, "out of memory");
    else
        start(lookups, &request, image);
    buffer_free(&request.key);
    buffer_free(&request.logins);
}

void lookups_await(struct lookups *lookups, struct wanted_image *image, double deadline)
{
    struct lookup *lookup = image->awaited;
    if (lookup) {
        pthread_mutex_lock(&lookups->lock);
        while (!lookup->is_done && clock_wait(&lookup->done, &lookups->lock, deadline))
            continue;
        if (lookup->is_done)
            image_answer_copy(&image->answer, &lookup->answer);
        release(lookup);
        pthread_mutex_unlock(&lookups->lock);
        image->awaited = NULL;
    }
    counter_add(&images_total, LABELS(outcome_words[image->answer.outcome]), 1);
}

struct lookups *lookups_new(struct registry *registry, double tag_seconds)
{
    struct lookups *lookups = malloc(sizeof *lookups);
    if (!lookups)
        return NULL;
    *lookups = (struct lookups){ registry, registry_cache(registry), tag_seconds,
                                 PTHREAD_MUTEX_INITIALIZER };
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
    for (size_t i = 0; i < BUFFER_COUNT(&lookups->threads, pthread_t); i++)
        pthread_join(BUFFER_ITEMS(&lookups->threads, pthread_t)[i], NULL);
    buffer_free(&lookups->threads);
    free(lookups);
}

void lookups_write_metrics(struct lookups *lookups, struct buffer *out)
{
    pthread_mutex_lock(&lookups->lock);
    const size_t in_flight = lookups->in_flight_count;
    pthread_mutex_unlock(&lookups->lock);
    counter_write(&images_total, out);
    counter_write(&lookups_total, out);
    histogram_write(&lookup_duration, out);
    gauge_write(out, "osfilter_image_lookups_in_flight", "Look-ups that have not ended.",
                (double)in_flight);
    gauge_write(out, "osfilter_image_cache_bytes", "What the cache of images and logins holds.",
                (double)cache_bytes(lookups->cache));
}
