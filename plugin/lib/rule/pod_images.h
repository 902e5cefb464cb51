/* A pod's images, and the nodes that they do not fit. */
#ifndef LIB_RULE_POD_IMAGES_H
#define LIB_RULE_POD_IMAGES_H

#include "lib/rule/image_set.h"
#include "lib/rule/platform.h"
#include "lib/rule/skipped_images.h"

/* What some image cannot run on, among the nodes of one OS and build. Zero rejects none. */
struct misfit {
    bool os;
    architecture_set architectures;          /* on any build */
    architecture_set architectures_on_build; /* those, and the ones that fail on this build */
};

/* How a doubt about an image is read. Each lets it fit wherever the one before does. */
enum leniency {
    SURELY,    /* with no doubt left */
    AS_STATED, /* a fallback or a later processor will do */
    AS_JUDGED, /* for verdicts: and what the pod speaks against in a single manifest is waived */
    POSSIBLY,  /* and so is an architecture that only today's Nodes vouch for */
};

enum {
    USE_CONTAINER,
    USE_IMAGE,
    USE_BUILT_FOR,
    USE_ERROR,
    USE_CAVEAT,
    USE_INDEX_DIGEST,
    USE_STRINGS
};

struct image_use {
    struct symbol strings[USE_STRINGS];
    const struct skip *skip; /* or NULL */
    bool is_looked_for;      /* in the set */
    bool is_missing;
    bool is_single_manifest;
    bool is_volume;
    bool waives_build;
    bool has_lasting_doubt;
    enum leniency waives_architecture_from; /* 0 for never */
    const char *doubt;                      /* as osfilter_image_use has it, or NULL */
    size_t doubt_message;                   /* an offset in `doubt_messages` */
    size_t first_variant;
    size_t variant_count; /* 0 where nothing is known, which fits every node */
};

/* A zeroed one has no image. */
struct pod_images {
    struct buffer uses;           /* struct image_use */
    struct buffer variants;       /* struct variant */
    struct buffer doubt_messages; /* each with a terminator */
    bool are_all_read;
    bool has_doubt;
    bool has_lasting_doubt;                  /* one that no Node settles */
    struct misfit on_usual[USUAL_PLATFORMS]; /* as judged */
};

static inline size_t pod_images_count(const struct pod_images *images)
{
    return BUFFER_COUNT(&images->uses, struct image_use);
}

static inline struct image_use *pod_images_at(const struct pod_images *images, size_t index)
{
    return &BUFFER_ITEMS(&images->uses, struct image_use)[index];
}

static inline bool image_use_is_read(const struct image_use *use)
{
    return !use->is_missing && symbol_text(&use->strings[USE_ERROR]).len == 0;
}

/* Its digest is that of one platform's manifest, where its tag has several. */
static inline bool image_use_is_one_variant(const struct image_use *use)
{
    return symbol_text(&use->strings[USE_INDEX_DIGEST]).len > 0;
}

/* Whether any of them can reject a node. */
static inline bool pod_images_matter(const struct pod_images *images)
{
    return images->variants.len > 0;
}

/* Those for which each has a variant. */
static inline osfilter_systems pod_images_systems(const struct pod_images *images)
{
    return (images->on_usual[USUAL_LINUX].os ? 0U : OSFILTER_LINUX) |
           (images->on_usual[USUAL_WINDOWS].os ? 0U : OSFILTER_WINDOWS);
}

static inline struct variant *image_use_variant(const struct pod_images *images,
                                                const struct image_use *use, size_t index)
{
    return &BUFFER_ITEMS(&images->variants, struct variant)[use->first_variant + index];
}

static inline const char *image_use_doubt_message(const struct pod_images *images,
                                                  const struct image_use *use)
{
    return use->doubt ? images->doubt_messages.data + use->doubt_message : "";
}

/* `user` is the container's or the volume's name. The strings are borrowed, from the set too. */
void pod_images_add(struct pod_images *images, const osfilter_images *set, struct text user,
                    struct text image, bool is_volume, const struct skip *skip);

void pod_images_finish(struct pod_images *images);
void pod_images_release(struct pod_images *images);

/* `os` is a symbol's code. */
struct misfit image_misfit(const struct pod_images *images, const struct image_use *use,
                           uint64_t os, windows_version version, enum leniency leniency);

/* The same for all of them together. */
struct misfit pod_images_misfit(const struct pod_images *images, uint64_t os,
                                windows_version version, enum leniency leniency);

static inline bool misfit_covers(struct misfit misfit, const struct platform *node)
{
    return misfit.architectures_on_build & node->architecture;
}

static ALWAYS_INLINE struct misfit misfit_on(const struct pod_images *images,
                                             const struct platform *node)
{
    if (UNLIKELY(node->usual == USUAL_PLATFORMS))
        return pod_images_misfit(images, node->os.code, node->version, AS_JUDGED);
    return images->on_usual[node->usual];
}

/* The index of the image that fails the earliest row on the node, or the count if all fit. */
size_t pod_images_find_unfit(const struct pod_images *images, const struct platform *node);

/* The same for the first that may fit the node, but not surely. */
size_t pod_images_find_doubtful(const struct pod_images *images, const struct platform *node);

#endif
