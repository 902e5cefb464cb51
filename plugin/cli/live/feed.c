#include "cli/live/feed.h"

#include "cli/util/terminal.h"

static bool next_page(struct pages *pages, struct text *page)
{
    struct feed *feed = (struct feed *)pages;
    pthread_mutex_lock(&feed->lock);
    if (feed->state == FEED_HAS_PAGE)
        feed->state = FEED_WANTS_PAGE;
    pthread_cond_broadcast(&feed->changed);
    while (feed->state == FEED_WANTS_PAGE)
        pthread_cond_wait(&feed->changed, &feed->lock);
    const bool has_page = feed->state == FEED_HAS_PAGE;
    pages->has_failed = feed->state == FEED_FAILED;
    pthread_mutex_unlock(&feed->lock);
    if (!has_page)
        buffer_free(&feed->page);
    *page = buffer_text(&feed->page);
    return has_page;
}

/* Waits for the walk to ask. Then changes the state, and the page unless `page` is NULL. */
static bool hand_over(struct feed *feed, struct buffer *page, enum feed_state state)
{
    pthread_mutex_lock(&feed->lock);
    while (feed->state == FEED_HAS_PAGE)
        pthread_cond_wait(&feed->changed, &feed->lock);
    const bool is_wanted = feed->state == FEED_WANTS_PAGE;
    if (is_wanted && page) {
        const struct buffer used = feed->page;
        feed->page = *page;
        *page = used;
    }
    if (is_wanted)
        feed->state = state;
    pthread_cond_broadcast(&feed->changed);
    pthread_mutex_unlock(&feed->lock);
    return is_wanted;
}

bool feed_put(struct feed *feed, struct buffer *page)
{
    return may_give_results() && hand_over(feed, page, FEED_HAS_PAGE);
}

static void *run_fetch(void *context)
{
    struct feed *feed = context;
    const bool is_whole = feed->fetch(feed->context);
    end_progress();
    hand_over(feed, NULL, is_whole ? FEED_FINISHED : FEED_FAILED);
    return NULL;
}

bool feed_start(struct feed *feed, bool (*fetch)(void *context), void *context)
{
    *feed = (struct feed){
        .pages = { "cluster", next_page },
        .fetch = fetch,
        .context = context,
        .lock = PTHREAD_MUTEX_INITIALIZER,
        .changed = PTHREAD_COND_INITIALIZER,
        .state = FEED_HAS_PAGE, /* as if the walk had one, until it first asks */
    };
    const int cause = pthread_create(&feed->thread, NULL, run_fetch, feed);
    feed->has_thread = cause == 0;
    return feed->has_thread || complain("cannot start a thread: %s", strerror(cause));
}

void feed_stop(struct feed *feed)
{
    if (!feed->has_thread)
        return;
    pthread_mutex_lock(&feed->lock);
    feed->state = FEED_ABANDONED;
    pthread_cond_broadcast(&feed->changed);
    pthread_mutex_unlock(&feed->lock);
    pthread_join(feed->thread, NULL);
    buffer_free(&feed->page);
}
