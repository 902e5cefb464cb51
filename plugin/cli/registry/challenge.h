/* A registry's WWW-Authenticate header, by RFC 9110. */
#ifndef CLI_REGISTRY_CHALLENGE_H
#define CLI_REGISTRY_CHALLENGE_H

#include "common/buffer.h"

struct challenge {
    enum {
        CHALLENGE_NONE,
        CHALLENGE_BASIC,
        CHALLENGE_BEARER,
    } scheme;
    struct buffer realm, service, scope; /* of a Bearer challenge */
};

/* Of several, takes the first Bearer, or else Basic. Release the result. */
struct challenge challenge_parse(struct text header);
void challenge_release(struct challenge *challenge);

#endif
