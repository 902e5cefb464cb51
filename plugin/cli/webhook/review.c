#include "cli/webhook/review.h"

#include <stdlib.h>
#include <sys/param.h>

#include "cli/util/memory.h"
#include "common/error.h"

/* One that needs images. */
struct review {
    struct webhook *webhook;
    osfilter_reply *listing; /* the first reply, which names its images and Secrets */
    struct waiter waiter;
    struct pod_logins logins;
    int login_rounds;
    bool has_asked_for_images;
    size_t image_count;
    struct wanted_image images[];
};

static osfilter_status ask_library(struct webhook *webhook, struct text body,
                                   const osfilter_images *set, uint32_t flags, osfilter_reply **out,
                                   osfilter_error *error)
{
    osfilter_options options = *webhook->options;
    options.images = set;
    cluster_lock(&webhook->cluster, &options);
    const osfilter_status status = webhook->lib->admission_review(
        body.data, body.len, &options, webhook->flags | flags, out, error);
    cluster_unlock(&webhook->cluster);
    return status;
}

/* Leaves time for the answer to arrive. */
static double deadline_of(const struct posted *posted)
{
    const double api_servers_default = 10, share = 0.75;
    const double wait = (posted->timeout > 0 ? posted->timeout : api_servers_default) * share;
    return posted->received_at + MIN(wait, MAX_IMAGE_WAIT_SECONDS);
}

/* Takes over the listing. */
static struct review *review_new(struct webhook *webhook, const struct posted *posted,
                                 osfilter_reply *listing)
{
    const struct plugin *lib = webhook->lib;
    size_t count = 1;
    while (lib->reply_missing_image(listing, count, NULL))
        count++;
    const size_t size = sizeof(struct review) + count * sizeof(struct wanted_image);
    struct review *review = calloc(1, size);
    if (!review) {
        lib->reply_free(listing);
        return NULL;
    }
    review->webhook = webhook;
    review->listing = listing;
    review->image_count = count;
    review->waiter =
        (struct waiter){ &webhook->waiting, posted, text_of(lib->reply_namespace(listing)),
                         posted->body.len + size };
    for (size_t i = 0; i < count; i++) {
        struct text *name = &review->images[i].name;
        name->data = lib->reply_missing_image(listing, i, &name->len);
        review->waiter.bytes += name->len;
    }
    return review;
}

/* ---- Fetching -------------------------------------------------------------------------------- */

/* False if it has asked for some that are worth a wait. */
static bool gather_logins(struct review *review)
{
    const int most_waits = 2; /* one for a service account, and one for the Secrets */
    struct pull_secrets *secrets = review->webhook->pull_secrets;
    pull_secrets_withdraw(secrets, &review->logins);
    pull_secrets_gather(secrets, review->webhook->lib, review->listing, &review->waiter,
                        &review->logins);
    if (review->logins.ticket_count > 0 && ++review->login_rounds <= most_waits)
        return false;
    pull_secrets_withdraw(secrets, &review->logins);
    return true;
}

/* For the logins, or once those are known, for the images. */
static void ask_for_next(struct review *review)
{
    review->has_asked_for_images = !review->webhook->pull_secrets || gather_logins(review);
    for (size_t i = 0; review->has_asked_for_images && i < review->image_count; i++) {
        lookups_start(review->webhook->lookups, buffer_text(&review->logins.keyring),
                      &review->waiter, &review->images[i]);
        review->waiter.bytes += review->images[i].key.capacity;
    }
    buffer_free(&review->logins.keyring);
}

/* False if it has to wait. */
static bool fetch_all(struct review *review)
{
    while (!waiter_must_wait(&review->waiter)) {
        if (review->has_asked_for_images)
            return true;
        ask_for_next(review);
    }
    return false;
}

static void withdraw(struct review *review)
{
    pull_secrets_withdraw(review->webhook->pull_secrets, &review->logins);
    for (size_t i = 0; i < review->image_count; i++)
        lookups_withdraw(review->webhook->lookups, &review->images[i]);
}

/* ---- Answering ------------------------------------------------------------------------------- */

static void explain_denial(struct review *review, struct buffer *cause)
{
    const struct webhook *webhook = review->webhook;
    if (review->logins.problem.len > 0)
        buffer_printf(cause, "; %s", buffer_string(&review->logins.problem));
    else if (!webhook->pull_secrets && webhook->lib->reply_pull_secret(review->listing, 0, NULL))
        buffer_puts(cause, "; the webhook reads no pull Secrets");
}

/* A failure counts as one of memory. */
static void put_image(struct review *review, const struct wanted_image *image, osfilter_images *set)
{
    struct webhook *webhook = review->webhook;
    const size_t failures = memory_failures();
    struct image_answer answer = { 0 };
    struct buffer caveat = { 0 };
    const double good_until =
        lookups_answer(webhook->lookups, &review->waiter, image, &answer, &caveat);
    if (answer.outcome == IMAGE_DENIED)
        explain_denial(review, &answer.text);
    if (!image_answer_put(&answer, image->name, webhook->lib, set))
        memory_note(OSFILTER_ERROR_MEMORY);
    if (good_until > 0 && !webhook->pull_secrets && memory_failures() == failures)
        ready_images_offer(&webhook->ready, webhook->lib, image->name, &answer, good_until);
    lookups_count(answer.outcome, 1);
    buffer_free(&answer.text);
    buffer_free(&caveat);
}

static osfilter_status continue_review(struct review *review, osfilter_reply **out,
                                       osfilter_error *error)
{
    struct webhook *webhook = review->webhook;
    const size_t failures = memory_failures();
    if (!fetch_all(review))
        return memory_failures() != failures ? error_no_memory(error) : OSFILTER_OK;

    osfilter_images *set = NULL;
    withdraw(review);
    memory_note(webhook->lib->images_new(&set, NULL));
    for (size_t i = 0; i < review->image_count; i++)
        put_image(review, &review->images[i], set);
    const osfilter_status status =
        memory_failures() != failures
            ? error_no_memory(error)
            : ask_library(webhook, review->waiter.posted->body, set, 0, out, error);
    webhook->lib->images_free(set);
    return status;
}

/* NULL unless the review needs images, and all of them are ready. */
static osfilter_reply *answer_from_ready_images(struct webhook *webhook,
                                                const struct posted *posted)
{
    const struct plugin *lib = webhook->lib;
    osfilter_reply *reply = NULL;
    const osfilter_images *set = ready_images_lock(&webhook->ready, posted->received_at);
    if (set)
        ask_library(webhook, posted->body, set, OSFILTER_STOP_FOR_IMAGES, &reply, NULL);
    ready_images_unlock(&webhook->ready);
    if (lib->reply_known_images(reply) == 0 || lib->reply_missing_image(reply, 0, NULL)) {
        lib->reply_free(reply);
        return NULL;
    }
    lookups_count(IMAGE_READ, lib->reply_known_images(reply));
    return reply;
}

osfilter_status webhook_review(struct webhook *webhook, struct posted *posted, osfilter_reply **out,
                               osfilter_error *error)
{
    if (!posted->state) {
        if ((*out = answer_from_ready_images(webhook, posted)))
            return OSFILTER_OK;
        const osfilter_status status = ask_library(webhook, posted->body, webhook->options->images,
                                                   OSFILTER_STOP_FOR_IMAGES, out, error);
        if (status != OSFILTER_OK || !webhook->lib->reply_missing_image(*out, 0, NULL))
            return status;
        posted->deadline = deadline_of(posted);
        posted->state = review_new(webhook, posted, *out);
        *out = NULL;
    }
    return posted->state ? continue_review(posted->state, out, error) : error_no_memory(error);
}

void webhook_forget(void *webhook, void *state)
{
    struct review *review = state;
    withdraw(review);
    waiter_must_wait(&review->waiter); /* It awaits nothing now, and so leaves the room. */
    for (size_t i = 0; i < review->image_count; i++)
        buffer_free(&review->images[i].key);
    buffer_free(&review->logins.problem);
    ((struct webhook *)webhook)->lib->reply_free(review->listing);
    free(review);
}
