/* Content digests, as in "sha256:" and 64 hexadecimal digits. */
#ifndef CLI_REGISTRY_DIGEST_H
#define CLI_REGISTRY_DIGEST_H

#include "common/text.h"

/* A valid digest, and so safe in a URL or a file's name; or "". */
struct digest {
    char string[sizeof "sha512:" + 128];
};

bool digest_parse(struct text text, struct digest *out);

/* By SHA-256. */
struct digest digest_of(struct text content);

bool digest_matches(const struct digest *digest, struct text content);

#endif
