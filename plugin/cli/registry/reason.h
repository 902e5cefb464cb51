/* What a server says of why it refused a request. */
#ifndef CLI_REGISTRY_REASON_H
#define CLI_REGISTRY_REASON_H

#include "common/buffer.h"

/* Adds what is secret in a login, or in an Authorization header, to a list of strings. */
void secrets_add(struct buffer *secrets, const char *login);

/* Writes the reason that a response's body gives, as one short and printable line. Writes nothing if
 * there is none, or if it repeats any of the secrets, even in part. */
void put_reason(struct buffer *out, struct text body, struct text secrets);

#endif
