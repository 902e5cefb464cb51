/* Programs that run side by side, each with a limit on its time and on its output. */
#ifndef CLI_RENDER_PROCESS_H
#define CLI_RENDER_PROCESS_H

#include <signal.h>
#include <sys/types.h>

#include "common/buffer.h"

enum {
    MOST_PROCESSES = 64
};

enum process_end {
    PROCESS_SUCCEEDED,
    PROCESS_FAILED,
    PROCESS_TOOK_TOO_LONG,
    PROCESS_WROTE_TOO_MUCH,
};

enum stream {
    OUTPUT,
    ERRORS,
    STREAMS,
};

/* A zeroed one is not running. */
struct process {
    pid_t pid; /* 0 once it has ended */
    enum process_end end;
    double deadline;
    int pipes[STREAMS];
    struct buffer written[STREAMS];
};

/* argv[0] is the program's path. False if the system refuses. */
bool process_start(struct process *process, char *const argv[], char *const environment[],
                   const char *folder);

/* Waits a moment for at most MOST_PROCESSES, takes what they write, and ends those that are done or
 * past a limit. */
void processes_attend(struct process *processes, size_t count);

/* Ends it, with any children of its own, and zeroes it. */
void process_release(struct process *process);

/* Puts off Ctrl-C and its like until they are released, so that there is time to clean up. These
 * may be nested. */
sigset_t interruptions_hold(void);
bool is_interrupted(void);
void interruptions_release(const sigset_t *held);

#endif
