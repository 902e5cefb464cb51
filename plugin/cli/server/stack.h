#ifndef CLI_SERVER_STACK_H
#define CLI_SERVER_STACK_H

#include <pthread.h>

/* Gives back the pages that earlier calls left on the thread's stack. For a connection's thread
 * that is about to sleep, where they would be a third of the connection's memory. */
void stack_trim(void);

/* Takes a lock at which a burst's threads can all end up. Behind many sleepers, it trims first. */
void lock_trimming_stack(pthread_mutex_t *lock);

#endif
