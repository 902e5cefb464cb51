#include "cli/server/log.h"

#include <errno.h>
#include <poll.h>
#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

#include "cli/util/clock.h"
#include "cli/util/terminal.h"
#include "common/bounds.h"

static struct {
    pthread_mutex_t lock;
    pthread_cond_t queued, written;
    struct buffer lines;
    uint64_t queued_bytes, written_bytes; /* since the start */
    uint64_t dropped_lines;
    bool is_behind; /* a wait for the writer has timed out, and it has not caught up since */
} queue = { .lock = PTHREAD_MUTEX_INITIALIZER, .queued = PTHREAD_COND_INITIALIZER };

static bool write_whole(struct text line)
{
    while (line.len > 0) {
        ssize_t written = write(STDERR_FILENO, line.data, line.len);
        if (written >= 0)
            line = (struct text){ line.data + written, line.len - (size_t)written };
        else if (errno == EAGAIN)
            poll(&(struct pollfd){ STDERR_FILENO, POLLOUT }, 1, -1);
        else if (errno != EINTR)
            return false;
    }
    return true;
}

/* One write for each line keeps it whole in a pipe that others write to as well.
 * Returns how many failed. */
static size_t write_lines(struct text lines)
{
    size_t failures = 0;
    for (const char *at = lines.data, *end = at + lines.len; at < end;) {
        const char *next = (const char *)memchr(at, '\n', (size_t)(end - at)) + 1;
        failures += !write_whole((struct text){ at, (size_t)(next - at) });
        at = next;
    }
    return failures;
}

static bool report_dropped(uint64_t count)
{
    struct buffer line = { 0 };
    put_log_prefix(&line, "error");
    buffer_printf(&line, "dropped %llu log line(s) that standard error did not take\n",
                  (unsigned long long)count);
    bool is_written = !line.failed && write_whole(buffer_text(&line));
    buffer_free(&line);
    return is_written;
}

static void *run_writer(void *unused)
{
    uint64_t reported = 0;
    pthread_mutex_lock(&queue.lock);
    for (;;) {
        while (queue.lines.len == 0) {
            queue.is_behind = false;
            pthread_cond_wait(&queue.queued, &queue.lock);
        }
        struct buffer batch = queue.lines;
        queue.lines = (struct buffer){ 0 };
        uint64_t dropped = queue.dropped_lines;
        pthread_mutex_unlock(&queue.lock);

        size_t len = batch.len, failures = write_lines(buffer_text(&batch));
        buffer_free(&batch);
        if (dropped > reported && report_dropped(dropped - reported))
            reported = dropped;

        pthread_mutex_lock(&queue.lock);
        queue.written_bytes += len;
        queue.dropped_lines += failures;
        pthread_cond_broadcast(&queue.written);
    }
    return unused;
}

/* Waits, with the lock held, for what has been queued so far. */
static void await_writer(double seconds)
{
    const double deadline = clock_now() + seconds;
    const uint64_t goal = queue.queued_bytes;
    bool has_time = true;
    while (queue.written_bytes < goal && has_time)
        has_time = clock_wait(&queue.written, &queue.lock, deadline);
    queue.is_behind |= queue.written_bytes < goal;
}

/* While the reader keeps up, a line is in the log before its request is answered. */
static void enqueue(struct text line)
{
    const double longest_wait = 0.1;
    pthread_mutex_lock(&queue.lock);
    if (queue.lines.len < MAX_LOG_QUEUE && buffer_append(&queue.lines, line.data, line.len)) {
        queue.queued_bytes += line.len;
        pthread_cond_signal(&queue.queued);
        if (!queue.is_behind)
            await_writer(longest_wait);
    } else {
        queue.dropped_lines++;
    }
    pthread_mutex_unlock(&queue.lock);
}

static void flush_at_exit(void)
{
    const double longest_wait = 2;
    pthread_mutex_lock(&queue.lock);
    await_writer(longest_wait);
    pthread_mutex_unlock(&queue.lock);
}

void log_start(void)
{
    clock_condition_init(&queue.written);

    /* Without threads the server cannot start either, and says so directly. */
    pthread_t writer;
    if (pthread_create(&writer, NULL, run_writer, NULL) != 0)
        return;
    pthread_detach(writer);
    atexit(flush_at_exit);
    terminal_start_log(enqueue);
}

uint64_t log_dropped_lines(void)
{
    pthread_mutex_lock(&queue.lock);
    uint64_t count = queue.dropped_lines;
    pthread_mutex_unlock(&queue.lock);
    return count;
}
