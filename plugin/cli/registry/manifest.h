/* Reduces a registry's documents to platforms. A reader that fails writes why to `fault`, in
 * words that quote nothing.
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
        MANIFEST_OF_UNKNOWN,  /* Wasm, or of no type: any node may run it */
        MANIFEST_OF_ARTIFACT, /* a chart, a signature, an SBOM: no node runs it */
        MANIFEST_OF_IMAGE,
        MANIFEST_INDEX,
    } kind;
    struct digest config;    /* an image's */
    bool has_only_data;      /* it has layers, and none of them is a file system */
    struct buffer platforms; /* the platforms that an index names */
    struct buffer children;  /* struct digest: its other entries, which have to be read */
};

bool manifest_read(struct text json, struct manifest *out, struct buffer *fault);
void manifest_release(struct manifest *manifest);

/* Whether it is an index with that entry, and with another that is no attestation. */
bool manifest_has_variant(struct text json, const struct digest *digest);

bool manifest_is_of_schema_1(struct text json);

/* Appends the platform in an image's config. */
bool config_read(struct text json, struct buffer *out, struct buffer *fault);

/* Appends a platform that says nothing, and so fits every node. */
void put_any_platform(struct buffer *out);
bool has_any_platform(struct text platforms);

/* Points `out` into an image's text, by way of `room`. False if that is too small. */
bool image_unpack(struct text image, osfilter_image_platform *room, size_t capacity,
                  osfilter_image_fields *out);

#endif
