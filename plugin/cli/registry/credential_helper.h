/* Docker's credential helpers: programs named docker-credential-X that print a login. */
#ifndef CLI_REGISTRY_CREDENTIAL_HELPER_H
#define CLI_REGISTRY_CREDENTIAL_HELPER_H

#include "common/buffer.h"

/* Appends its login for `host`, if it has one. Returns NULL, or else how it failed, in static words.
 * `said` then gets its own words, which may hold a secret. It is killed with its children after
 * MAX_HELPER_SECONDS, or once `should_end` is true. */
const char *credential_helper_get(const char *name, const char *host,
                                  bool (*should_end)(void *context), void *context,
                                  struct buffer *login, struct buffer *said);

#endif
