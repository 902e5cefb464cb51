/* What the servers read and keep, each as one call that prints its result. False on failure. */
#ifndef CLI_ALLOCATIONS_SERVER_WORK_H
#define CLI_ALLOCATIONS_SERVER_WORK_H

#include "common/text.h"

void prepare_server_work(void);
void print_log_line(struct text line);

bool read_kubeconfig(void);
bool read_pull_secret(void);
bool read_fixed_nodes(void);
bool read_index(void);
bool review_pod(void);

#endif
