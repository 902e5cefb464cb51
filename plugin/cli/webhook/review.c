#include "cli/webhook/review.h"

#include <stdlib.h>

#include "cli/util/memory.h"
#include "common/error.h"

struct review {
    struct webhook *webhook;
    const struct posted *posted;
    struct slot *slot;
    osfilter_reply *listing; /* the first reply, which names its images and Secrets */
    bool is_listing_right;   /* the slot's set had this review's own answers, so it can be sent */

    struct waiter waiter;
    struct pod_logins logins;
    struct wanted_image *images;
    size_t image_count;
};

static osfilter_status ask_library(const struct review *review, const osfilter_images *set,
                                   uint32_t flags, osfilter_reply **out, osfilter_error *error)
{
    struct webhook *webhook = review->webhook;
    const struct text body = review->posted->body;
    osfilter_options options = *webhook->options;
    options.images = set;
    cluster_lock(&webhook->cluster, &options);
    const osfilter_status status = webhook->lib->admission_review(
        body.data, body.len, &options, webhook->flags | flags, out, error);
    cluster_unlock(&webhook->cluster);
    return status;
}

/* ---- Waiting --------------------------------------------------------------------------------- */

/* Leaves time for the answer to arrive. */
static double deadline_of(const struct posted *posted)
{
    const double api_servers_default = 10, share = 0.75;
    double wait = (posted->timeout > 0 ? posted->timeout : api_servers_default) * share;
    return posted->received_at + (wait < MAX_IMAGE_WAIT_SECONDS ? wait : MAX_IMAGE_WAIT_SECONDS);
}

/* Returns at once if there is nothing to wait for, or no time or room to. */
static void await_fetches(struct review *review)
{
    if (!waiter_enter(&review->waiter))
        return;
    buffer_free(&review->logins.keyring);
    review->is_listing_right = false;
    slot_return(review->slot);
    waiter_wait(&review->waiter);
    review->slot = slot_take(&review->webhook->slots, review->posted->body.len);
}

static void gather_logins(struct review *review)
{
    struct pull_secrets *secrets = review->webhook->pull_secrets;
    /* One for a service account, and one for the Secrets. */
    for (int waits_left = 2;; waits_left--) {
        pull_secrets_gather(secrets, review->webhook->lib, review->listing, &review->waiter,
                            &review->logins);
        /* What was asked for may have come already, so that there is no wait, and is gathered too. */
        const bool has_asked = waits_left > 0 && review->logins.ticket_count > 0;
        if (has_asked)
            await_fetches(review);
        pull_secrets_withdraw(secrets, &review->logins);
        if (!has_asked)
            return;
        buffer_free(&review->logins.keyring);
    }
}

static void look_up_images(struct review *review)
{
    struct lookups *lookups = review->webhook->lookups;
    for (size_t i = 0; i < review->image_count; i++) {
        lookups_start(lookups, buffer_text(&review->logins.keyring), &review->waiter,
                      &review->images[i]);
        review->waiter.bytes += review->images[i].key.capacity;
    }
    await_fetches(review);
    for (size_t i = 0; i < review->image_count; i++)
        lookups_withdraw(lookups, &review->images[i]);
}

/* ---- Images ---------------------------------------------------------------------------------- */

static bool list_images(struct review *review)
{
    const struct plugin *lib = review->webhook->lib;
    size_t count = 1, reply_len;
    lib->reply_body(review->listing, &reply_len);
    while (lib->reply_missing_image(review->listing, count, NULL))
        count++;
    review->images = calloc(count, sizeof *review->images);
    if (!review->images)
        return false;
    review->image_count = count;
    review->waiter = (struct waiter){
        .room = &review->webhook->waiting,
        .namespace = text_of(lib->reply_namespace(review->listing)),
        .since = review->posted->received_at,
        .deadline = deadline_of(review->posted),
        .most_waiters = review->posted->most_waiting,
        .bytes = review->posted->body.len + reply_len + count * sizeof *review->images,
    };
    for (size_t i = 0; i < count; i++) {
        struct text *name = &review->images[i].name;
        name->data = lib->reply_missing_image(review->listing, i, &name->len);
        review->waiter.bytes += name->len;
    }
    return true;
}

static void explain_denial(struct review *review, struct buffer *cause)
{
    const struct webhook *webhook = review->webhook;
    if (review->logins.problem.len > 0)
        buffer_printf(cause, "; %s", buffer_string(&review->logins.problem));
    else if (!webhook->pull_secrets && webhook->lib->reply_pull_secret(review->listing, 0, NULL))
        buffer_puts(cause, "; the webhook reads no pull Secrets");
}

static void put_in_slot(struct review *review, struct wanted_image *image)
{
    const size_t failures = memory_failures();
    struct image_answer answer = { 0 };
    struct buffer caveat = { 0 };
    lookups_answer(review->webhook->lookups, &review->waiter, image, &answer, &caveat);
    if (answer.outcome == IMAGE_DENIED)
        explain_denial(review, &answer.text);
    /* The slot would keep a part of an answer for later reviews. */
    if (memory_failures() == failures)
        slot_put(review->slot, image, &answer);
    lookups_count(answer.outcome, 1);
    buffer_free(&answer.text);
    buffer_free(&caveat);
}

/* Leaves the slot's set with this review's own answer for each of its images. */
static void fill_slot(struct review *review)
{
    size_t known = 0;
    for (struct wanted_image *image = review->images; image < review->images + review->image_count;
         image++) {
        const uint64_t serial = image->stamp.serial;
        if (serial && serial == slot_stamp(review->slot, image->name).serial)
            known++;
        else
            put_in_slot(review, image);
    }
    lookups_count(IMAGE_READ, known);
    review->is_listing_right &= known == review->image_count;
}

/* The quick way to know that the slot's set is right for a pod with no login. */
static bool has_only_public_images(const struct review *review)
{
    for (size_t i = 0; i < review->image_count; i++)
        if (slot_stamp(review->slot, review->images[i].name).public_until <= review->waiter.since)
            return false;
    return review->logins.keyring.len == 0;
}

static void read_images(struct review *review)
{
    if (review->webhook->pull_secrets)
        gather_logins(review);
    if (has_only_public_images(review)) {
        lookups_count(IMAGE_READ, review->image_count);
    } else {
        look_up_images(review);
        fill_slot(review);
    }
}

/* ---- The review ------------------------------------------------------------------------------ */

/* Asks first with whatever the slot's set holds, and then checks that against the cache. Most pods
 * have the images of one before them, and so are read only once. */
static osfilter_status review_with_images(struct review *review, osfilter_reply **out,
                                          osfilter_error *error)
{
    const struct webhook *webhook = review->webhook;
    const size_t failures = memory_failures();
    const osfilter_images *empty = webhook->options->images, *kept = review->slot->set;
    const osfilter_status status =
        ask_library(review, kept ? kept : empty,
                    OSFILTER_STOP_FOR_IMAGES | OSFILTER_LIST_ALL_IMAGES, &review->listing, error);
    if (status != OSFILTER_OK)
        return status;

    /* A reply that needs no image may still show what the set has, which nothing has checked. */
    const bool needs_images = webhook->lib->reply_missing_image(review->listing, 0, NULL);
    review->is_listing_right = needs_images || !kept;
    if (needs_images && list_images(review))
        read_images(review);
    if (memory_failures() != failures)
        return error_no_memory(error);
    if (!review->is_listing_right)
        return ask_library(review, needs_images ? review->slot->set : empty, 0, out, error);
    *out = review->listing;
    review->listing = NULL;
    return OSFILTER_OK;
}

osfilter_status webhook_review(struct webhook *webhook, const struct posted *posted,
                               osfilter_reply **out, osfilter_error *error)
{
    struct review review = { webhook, posted, slot_take(&webhook->slots, posted->body.len) };
    const osfilter_status status = webhook->lookups ? review_with_images(&review, out, error)
                                                    : ask_library(&review, NULL, 0, out, error);
    for (size_t i = 0; i < review.image_count; i++)
        buffer_free(&review.images[i].key);
    free(review.images);
    buffer_free(&review.logins.keyring);
    buffer_free(&review.logins.problem);
    webhook->lib->reply_free(review.listing);
    slot_return(review.slot);
    return status;
}
