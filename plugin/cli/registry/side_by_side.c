#include "cli/registry/side_by_side.h"

#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

#include "cli/util/terminal.h"
#include "common/bounds.h"

struct work {
    void (*read)(void *context, size_t index);
    void *context;
    const char *things; /* NULL to show no progress */
    size_t first, end;
    pthread_mutex_t lock;
    size_t next, done;
};

/* Counts the one just done, if any, and returns the index of another; `end` or more at the end. */
static size_t take_next(struct work *work, bool has_done_one)
{
    pthread_mutex_lock(&work->lock);
    size_t index = work->next++;
    work->done += has_done_one;
    if (work->things && (has_done_one || index == work->first))
        fprintf(stderr, "\rReading %s: %zu of %zu\r", work->things, work->done,
                work->end - work->first);
    pthread_mutex_unlock(&work->lock);
    return index;
}

static void *read_until_done(void *context)
{
    struct work *work = context;
    /* libcurl cannot keep every write to a closed connection from raising SIGPIPE. */
    sigset_t broken_pipe;
    sigemptyset(&broken_pipe);
    sigaddset(&broken_pipe, SIGPIPE);
    pthread_sigmask(SIG_BLOCK, &broken_pipe, NULL);

    for (size_t i = take_next(work, false); i < work->end; i = take_next(work, true))
        work->read(work->context, i);
    return NULL;
}

bool read_side_by_side(const char *things, size_t first, size_t end,
                       void (*read)(void *context, size_t index), void *context)
{
    struct work work = {
        read,  context, isatty(STDERR_FILENO) ? things : NULL,
        first, end,     PTHREAD_MUTEX_INITIALIZER,
        first,
    };
    if (first == end)
        return true;
    pthread_t threads[MAX_IMAGES_AT_ONCE];
    size_t started = 0;
    while (started < COUNT_OF(threads) && started < end - first &&
           pthread_create(&threads[started], NULL, read_until_done, &work) == 0)
        started++;
    for (size_t i = 0; i < started; i++)
        pthread_join(threads[i], NULL);
    if (work.things)
        fprintf(stderr, "\r%40s\r", "");
    return started > 0 || complain("cannot start a thread");
}
