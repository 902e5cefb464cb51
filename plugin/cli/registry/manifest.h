/* Reduces a registry's documents to platforms. The readers return NULL, or else what is wrong, in
 * static words that quote nothing.
 *
 * A platform is four strings, each with its terminator: the fields of an osfilter_image_platform.
 * An image is a letter for its kind, and then its platforms. Each review loads its images anew, and
 * this takes a fraction of the time that JSON would. */
#ifndef CLI_REGISTRY_MANIFEST_H
#define CLI_REGISTRY_MANIFEST_H

#include "cli/registry/digest.h"
#include "common/buffer.h"
#include "osfilter.h"

#define OCI_INDEX "application/vnd.oci.image.index.v1+json"
#define OCI_MANIFEST "application/vnd.oci.image.manifest.v1+json"
#define DOCKER_LIST "application/vnd.docker.distribution.manifest.list.v2+json"
#define DOCKER_MANIFEST "application/vnd.docker.distribution.manifest.v2+json"

enum {
    FROM_INDEX = 'i',
    FROM_CONFIG = 'c',
};

/* Starts zeroed. */
struct manifest {
    enum {
        MANIFEST_OF_ARTIFACT, /* Wasm, a chart, a signature: it has no platform */
        MANIFEST_OF_IMAGE,
        MANIFEST_INDEX,
    } kind;
    struct digest config;    /* an image's */
    struct buffer platforms; /* the platforms that an index names */
    struct buffer children;  /* struct digest: its other entries, which have to be read */
};

const char *manifest_read(struct text json, struct manifest *out);
void manifest_release(struct manifest *manifest);

/* Appends the platform in an image's config. */
const char *config_read(struct text json, struct buffer *out);

/* Appends a platform that says nothing, and so fits every node. */
void put_any_platform(struct buffer *out);

/* Points `out` into an image's text, by way of `room`. False if that is too small. */
bool image_unpack(struct text image, osfilter_image_platform *room, size_t capacity,
                  osfilter_image_fields *out);

#endif
