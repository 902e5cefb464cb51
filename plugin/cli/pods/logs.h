/* The logs of crashed containers. A runtime that cannot run a container's command says so only
 * there. They come from the cluster, or from a folder. */
#ifndef CLI_PODS_LOGS_H
#define CLI_PODS_LOGS_H

#include "cli/pods/dump.h"
#include "common/bounds.h"

struct wanted_log {
    const struct dumped_pod *pod;
    const struct crashed_container *container;
    bool is_kept;
    size_t len;
    char start[MAX_LOG_START];
};

struct wanted_logs {
    struct wanted_log logs[MAX_LOGS_LISTED];
    size_t count;
};

/* Those of the first of each set of siblings that crashed alike. Says so if there are too many. */
struct wanted_logs find_wanted_logs(const struct pod_dump *dump);

void keep_log(struct wanted_log *log, struct text start);

/* Fills in pods' `log` from those that were kept. */
void judge_kept_logs(struct pod_dump *dump, const struct wanted_logs *wanted);

/* Prints "NAMESPACE POD CONTAINER current|previous" for each that is wanted. */
bool print_wanted_logs(const struct pod_dump *dump);

/* Fills in pods' `log` from FOLDER/NAMESPACE_POD_CONTAINER.log. A file may be missing, or be a
 * pipe or a device, which is not read. Any other failure has its complaint. */
bool read_logs(struct pod_dump *dump, const char *folder);

/* The pod itself if its log was read, or else the sibling whose log speaks for it, or NULL. */
const struct dumped_pod *log_witness(const struct dumped_pod *pod);

#endif
