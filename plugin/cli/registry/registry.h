/* Reads from registries what images are built for. Any number of threads may read at once. */
#ifndef CLI_REGISTRY_REGISTRY_H
#define CLI_REGISTRY_REGISTRY_H

#include "cli/registry/answer.h"

#define IS_VARIANT "variant"

/* What the flags give. The strings must outlast the registry. */
struct registry_options {
    struct buffer mirrors;       /* const char *, each HOST=URL */
    struct buffer allowed_hosts; /* const char * */
    const char *config_path;
    const char *authority_path;
    /* Many users share it, as in the webhook, and none of them is the one who runs it. So it refuses
     * private addresses, uses nothing from the home folder, tells nothing of its configuration, and
     * lets no look-up hold up or fail another. */
    bool is_multi_tenant;
};

/* NULL, having complained, on failure. */
struct registry *registry_open(const struct registry_options *options);
void registry_close(struct registry *registry);

/* Makes every read, now and later, end within a moment. */
void registry_interrupt(struct registry *registry);

/* Sleeps. False if it is interrupted. */
bool registry_pause(struct registry *registry, double seconds);

/* Others may share it: the client's own keys start with digest, token, helper or host. */
struct cache *registry_cache(struct registry *registry);

/* Marks the image's host, for that long, as one that nobody should wait for. 0 ends that. */
void registry_set_silent(struct registry *registry, const struct reference *image, double seconds);
bool registry_is_silent(struct registry *registry, const struct reference *image);

/* Appends the logins of a pod's keyring that may be used for the image. */
void registry_match_logins(const struct registry *registry, const struct reference *image,
                           struct text keyring, struct buffer *logins);

/* Tries those logins, then the configured ones, and then none. Blocks for up to MAX_IMAGE_SECONDS,
 * or on the command line for as long as a host that throttles keeps answering. There, a host that
 * cannot be reached is not asked again.
 * For a reference with both a tag and a digest, the answer has the tag's digest, and its text is
 * IS_VARIANT if that is an index which lists the reference's digest beside another platform's. */
void registry_read(struct registry *registry, const struct reference *image, struct text logins,
                   struct image_answer *answer);

/* Replaces the tag with the highest in the repository that differs only in its numbers, as 1.27-alpine
 * does from 1.9-alpine. False if none is higher, or they cannot all be listed. */
bool registry_find_later_tag(struct registry *registry, struct reference *image);

#endif
