/* Fetches the logs that could explain a crash, side by side. */
#ifndef CLI_LIVE_LOGS_H
#define CLI_LIVE_LOGS_H

#include "cli/live/session.h"
#include "cli/pods/logs.h"

/* One that cannot be had is named, and left unread. */
void fetch_logs(struct session *session, struct wanted_logs *wanted);

#endif
