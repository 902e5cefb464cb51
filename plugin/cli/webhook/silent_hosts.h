/* The registries whose last look-up timed out, for which no review waits. One thread tries each again,
 * so that a host is used once it is back, whether or not a pod has asked meanwhile. For any thread. */
#ifndef CLI_WEBHOOK_SILENT_HOSTS_H
#define CLI_WEBHOOK_SILENT_HOSTS_H

#include "common/text.h"

/* `retry` looks the image up, and gives the outcome to silent_hosts_note(). */
struct silent_hosts *silent_hosts_new(void (*retry)(void *context, struct text image),
                                      void *context);

/* Waits for a `retry` that runs. NULL is ignored. */
void silent_hosts_free(struct silent_hosts *hosts);

/* After each look-up, of the image with that name. */
void silent_hosts_note(struct silent_hosts *hosts, const char *host, struct text image,
                       bool has_timed_out);

/* For a review that needs the host. */
bool silent_hosts_has(struct silent_hosts *hosts, const char *host);

#endif
