/* Prints what was measured. */
#ifndef BENCH_REPORT_H
#define BENCH_REPORT_H

#include "measure.h"

bool report_json(const struct bench *bench);
bool report_text(const struct bench *bench);

#endif
