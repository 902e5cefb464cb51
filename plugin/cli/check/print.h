/* The three reports. Each is written a workload at a time, and complains if it cannot be. */
#ifndef CLI_CHECK_PRINT_H
#define CLI_CHECK_PRINT_H

#include "cli/check/report.h"

bool print_check_text(const struct inventory *inventory, bool has_places);
bool print_check_json(const struct inventory *inventory);
/* `is_complete` is false where a fault gives exit status 2. */
bool print_check_sarif(const struct inventory *inventory, bool is_complete);

/* For a CI log, which shows no SARIF: the text's first line, on standard error. */
void tell_answer(const struct inventory *inventory);

/* For the formats that have no summary: tells of what could not be judged on standard error. */
void tell_what_was_not_judged(const struct inventory *inventory);

#endif
