/* The servers' log. A thread of its own writes standard error, which blocks for as long as nobody
 * reads it, so that no request and no shutdown depends on the reader. */
#ifndef CLI_SERVER_LOG_H
#define CLI_SERVER_LOG_H

#include <stdint.h>

/* From now on complain() and inform() write to the log. Call it once, before other threads start. */
void log_start(void);

/* Lines that found the queue full, or that standard error refused. */
uint64_t log_dropped_lines(void);

#endif
