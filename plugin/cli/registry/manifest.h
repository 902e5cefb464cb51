/* Reduces a registry's documents to the little that osfilter_images_put() reads. The readers
 * return NULL, or else what is wrong, in static words that quote nothing. */
#ifndef CLI_REGISTRY_MANIFEST_H
#define CLI_REGISTRY_MANIFEST_H

#include "cli/registry/digest.h"
#include "common/buffer.h"

#define OCI_INDEX "application/vnd.oci.image.index.v1+json"
#define OCI_MANIFEST "application/vnd.oci.image.manifest.v1+json"
#define DOCKER_LIST "application/vnd.docker.distribution.manifest.list.v2+json"
#define DOCKER_MANIFEST "application/vnd.docker.distribution.manifest.v2+json"

/* Starts zeroed. */
struct manifest {
    enum {
        MANIFEST_OF_ARTIFACT, /* Wasm, a chart, a signature: it has no platform */
        MANIFEST_OF_IMAGE,
        MANIFEST_INDEX,
    } kind;
    struct digest config;   /* an image's */
    struct buffer entries;  /* an index's that name their platform: JSON, each after a comma */
    struct buffer children; /* struct digest: its others, which have to be read */
};

const char *manifest_read(struct text json, struct manifest *out);
void manifest_release(struct manifest *manifest);

/* Appends the platform in an image's config, as a JSON object. */
const char *config_read(struct text json, struct buffer *out);

#endif
