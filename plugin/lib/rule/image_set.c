#include "lib/rule/image_set.h"

#include <stdlib.h>

#include "common/bounds.h"
#include "common/windows_build.h"
#include "lib/arguments.h"
#include "lib/rule/symbol.h"

/* ---- One platform ---------------------------------------------------------------------------- */

enum {
    LONGEST_WORD = 31
};

/* An OS or architecture as containerd compares it. These come from a registry and reach warnings,
 * so anything but a short, plain word becomes "?", which matches no node. */
static struct text normalize(osfilter_text word, char out[LONGEST_WORD])
{
    if (word.len > LONGEST_WORD)
        return text_of("?");
    for (size_t i = 0; i < word.len; i++) {
        out[i] = ascii_lower(word.data[i]);
        if (!ascii_is_alnum(out[i]) && out[i] != '_' && out[i] != '-' && out[i] != '.')
            return text_of("?");
    }
    return (struct text){ out, word.len };
}

static bool is_attestation(const osfilter_image_platform *platform)
{
    return text_is(text_from(platform->os), "unknown");
}

/* Also adds the platform to `words`, unless it says the same as the one before. */
static struct variant variant_of(const osfilter_image_platform *platform, struct buffer *words)
{
    char os_room[LONGEST_WORD], architecture_room[LONGEST_WORD], variant_room[LONGEST_WORD];
    struct text os = normalize(platform->os, os_room);
    struct text architecture = normalize(platform->architecture, architecture_room);
    struct text variant = normalize(platform->variant, variant_room);
    const bool is_later = is_for_later_processor(architecture, variant);
    struct text os_version = text_from(platform->os_version);
    windows_version version = text_is(os, "windows") ? windows_version_of(os_version) : 0;

    size_t start = words->len;
    buffer_puts(words, ", ");
    buffer_append(words, os.len ? os.data : "any", os.len ? os.len : strlen("any"));
    buffer_append(words, "/", architecture.len > 0);
    buffer_append(words, architecture.data, architecture.len);
    if (is_later)
        buffer_printf(words, "/%.*s", TEXT_ARGS(variant));
    if (version) {
        buffer_putc(words, ' ');
        buffer_append(words, os_version.data, windows_build(os_version).len);
    }
    size_t len = words->len - start;
    if (!words->failed && len <= start &&
        memcmp(words->data + start - len, words->data + start, len) == 0)
        words->len = start;

    /* Whether a node has a Wasm runtime does not show. */
    if (text_starts_with(os, "wasi") || text_starts_with(architecture, "wasm"))
        return (struct variant){ .architectures = ALL_ARCHITECTURES,
                                 .surely_on = ALL_ARCHITECTURES };
    return (struct variant){
        os.len ? symbol_of(os).code : 0, version, architectures_running(architecture),
        is_later ? UNKNOWN_ARCHITECTURE : architectures_native_to(architecture), is_later
    };
}

/* ---- One image ------------------------------------------------------------------------------- */

static osfilter_text copy_text(osfilter_text text, char **room)
{
    osfilter_text copy = { *room, text.len };
    *room = mempcpy(*room, text_from(text).data, text.len);
    *(*room)++ = '\0';
    return copy;
}

static size_t strings_size(const osfilter_image_fields *fields)
{
    size_t size = fields->name.len + 1 + fields->error.len + 1 + fields->caveat.len + 1 +
                  fields->index_digest.len + 1;
    for (size_t i = 0; i < fields->platform_count; i++) {
        const osfilter_image_platform *p = &fields->platforms[i];
        size += p->os.len + p->architecture.len + p->variant.len + p->os_version.len + 4;
    }
    return size;
}

static bool image_make(struct image *image, const osfilter_image_fields *fields)
{
    struct variant variants[MAX_IMAGE_PLATFORMS];
    struct buffer words = { 0 };
    size_t count = 0;
    for (size_t i = 0; i < fields->platform_count; i++)
        if (!is_attestation(&fields->platforms[i]))
            variants[count++] = variant_of(&fields->platforms[i], &words);

    osfilter_image_platform *platforms =
        words.failed ? NULL
                     : malloc(count * (sizeof *platforms + sizeof *variants) +
                              strings_size(fields) + words.len + 1);
    if (!platforms) {
        buffer_free(&words);
        return false;
    }
    *image =
        (struct image){ *fields, memcpy(platforms + count, variants, count * sizeof *variants) };
    char *room = (char *)(platforms + count) + count * sizeof *variants;
    image->fields.name = copy_text(fields->name, &room);
    image->fields.error = copy_text(fields->error, &room);
    image->fields.caveat = copy_text(fields->caveat, &room);
    image->fields.index_digest = copy_text(fields->index_digest, &room);
    image->fields.platforms = platforms;
    image->fields.platform_count = count;
    for (size_t i = 0; i < fields->platform_count; i++) {
        const osfilter_image_platform *given = &fields->platforms[i];
        if (is_attestation(given))
            continue;
        platforms->os = copy_text(given->os, &room);
        platforms->architecture = copy_text(given->architecture, &room);
        platforms->variant = copy_text(given->variant, &room);
        platforms->os_version = copy_text(given->os_version, &room);
        platforms++;
    }
    buffer_consume(&words, count > 0 ? strlen(", ") : 0);
    image->built_for = text_from(copy_text((osfilter_text){ words.data, words.len }, &room));
    buffer_free(&words);
    return true;
}

static void image_free(const struct image *image)
{
    free((void *)image->fields.platforms);
}

/* ---- The set --------------------------------------------------------------------------------- */

static uint64_t hash_name(const osfilter_images *set, struct text name)
{
    return hash_text((uintptr_t)set, name);
}

static struct image *find(const osfilter_images *set, struct text name)
{
    for (const struct slot *slot = index_first(&set->by_name, hash_name(set, name)); slot;
         slot = index_next(&set->by_name, slot)) {
        struct image *image = &BUFFER_ITEMS(&set->images, struct image)[slot->position];
        if (text_equal(text_from(image->fields.name), name))
            return image;
    }
    return NULL;
}

const struct image *image_set_find(const osfilter_images *set, struct text name)
{
    return find(set, name);
}

osfilter_status image_set_put(osfilter_images *set, const osfilter_image_fields *fields,
                              osfilter_error *error)
{
    if (fields->name.len == 0)
        return error_set(error, OSFILTER_ERROR_FIELD, "the image has no name");
    if (fields->platform_count > MAX_IMAGE_PLATFORMS)
        return error_set(error, OSFILTER_ERROR_LIMIT, "more platforms than the limit of %d",
                         MAX_IMAGE_PLATFORMS);

    struct image image;
    size_t count = BUFFER_COUNT(&set->images, struct image);
    if (!index_reserve(&set->by_name, count + 1) || !buffer_reserve(&set->images, sizeof image) ||
        !image_make(&image, fields))
        return error_no_memory(error);

    struct text name = text_from(image.fields.name);
    struct image *old = find(set, name);
    if (old) {
        image_free(old);
        *old = image;
    } else {
        BUFFER_ITEMS(&set->images, struct image)[count] = image;
        set->images.len += sizeof image;
        index_insert(&set->by_name, hash_name(set, name), count);
    }
    return error_clear(error);
}

void image_set_release(osfilter_images *set)
{
    for (size_t i = 0; i < BUFFER_COUNT(&set->images, struct image); i++)
        image_free(&BUFFER_ITEMS(&set->images, struct image)[i]);
    buffer_free(&set->images);
    index_free(&set->by_name);
}
