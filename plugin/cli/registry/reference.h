/* An image's name, as containerd reads it: [HOST[:PORT]/]PATH[:TAG][@DIGEST]. */
#ifndef CLI_REGISTRY_REFERENCE_H
#define CLI_REGISTRY_REFERENCE_H

#include "cli/registry/digest.h"
#include "common/buffer.h"
#include "common/image_name.h"

struct reference {
    char host[256]; /* in lower case, with its port if it has one */
    char path[256];
    char tag[129]; /* "" if there is a digest, since only that counts */
    struct digest digest;
};

/* Returns NULL, or else what is wrong with the name. */
const char *reference_parse(struct text name, struct reference *out);

/* For a name with both a tag and a digest, keeps both: see registry_read(). False for any other. */
bool reference_parse_both(struct text name, struct reference *out);

/* Writes it in full, so that all spellings of one image come out the same. */
void reference_write(const struct reference *reference, struct buffer *out);

/* Whether it is HOST or HOST:PORT. */
bool is_registry_host(struct text text);

#endif
