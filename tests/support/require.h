/* Checks that abort, which both libcheck and libFuzzer take for a failure. */
#ifndef SUPPORT_REQUIRE_H
#define SUPPORT_REQUIRE_H

#include <jansson.h>
#include <stdbool.h>

#include "osfilter.h"

#define require(condition) ((condition) ? (void)0 : require_failed(__FILE__, __LINE__, #condition))

_Noreturn void require_failed(const char *file, int line, const char *condition);

/* All that the header promises of an error, after a call on `len` bytes returned `status`. */
void require_sound_error(osfilter_status status, const osfilter_error *error, size_t len);

/* Any JSON value, by jansson. NULL if there is none: *is_undecided then says whether the cause was
 * a limit of jansson's own, such as a huge number, and not the grammar. */
json_t *load_any(const char *json, size_t len, size_t flags, bool *is_undecided);

#endif
