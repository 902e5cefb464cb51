#ifndef CLI_UTIL_CLOCK_H
#define CLI_UTIL_CLOCK_H

#include <pthread.h>
#include <stdbool.h>
#include <time.h>

/* Seconds on a clock that never jumps. */
static inline double clock_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static inline struct timespec clock_timespec(double seconds)
{
    time_t whole = (time_t)seconds;
    return (struct timespec){ whole, (long)((seconds - (double)whole) * 1e9) };
}

/* Makes a condition for clock_wait(). */
static inline void clock_condition_init(pthread_cond_t *condition)
{
    pthread_condattr_t attributes;
    pthread_condattr_init(&attributes);
    pthread_condattr_setclock(&attributes, CLOCK_MONOTONIC);
    pthread_cond_init(condition, &attributes);
    pthread_condattr_destroy(&attributes);
}

/* False once the deadline has passed. */
static inline bool clock_wait(pthread_cond_t *condition, pthread_mutex_t *lock, double deadline)
{
    const struct timespec until = clock_timespec(deadline);
    /* NOLINTNEXTLINE(bugprone-spuriously-wake-up-functions): the caller has the loop */
    return pthread_cond_timedwait(condition, lock, &until) == 0;
}

#endif
