/* A registry's documents: the library takes whatever the client has reduced one to, and its own
 * reader, which ./dev upstream compares with containerd, finds the same platforms. */
#include "cli/registry/manifest.h"
#include "common/bounds.h"
#include "fuzz/target.h"

static bool is_same(osfilter_text a, osfilter_text b)
{
    return a.len == b.len && memcmp(a.data, b.data, a.len) == 0;
}

static void require_same_platforms(const osfilter_images *images)
{
    osfilter_image_fields ours = { sizeof ours }, theirs = { sizeof theirs };
    require(osfilter_images_get(images, "a", 1, &ours) == OSFILTER_OK);
    require(osfilter_images_get(images, "b", 1, &theirs) == OSFILTER_OK);
    require(ours.platform_count == theirs.platform_count);
    for (size_t i = 0; i < ours.platform_count; i++) {
        const osfilter_image_platform *a = &ours.platforms[i], *b = &theirs.platforms[i];
        require(is_same(a->os, b->os) && is_same(a->architecture, b->architecture));
        require(is_same(a->variant, b->variant) && is_same(a->os_version, b->os_version));
    }
}

/* `index` is absent unless the image was read from that one document. */
static void require_taken(struct buffer *image, struct text index)
{
    osfilter_image_platform room[MAX_INDEX_ENTRIES];
    osfilter_image_fields fields = { sizeof fields, .name = { "a", 1 } };
    require(image_unpack(buffer_text(image), room, COUNT_OF(room), &fields));
    require(!fields.is_single_manifest || fields.platform_count == 1);

    osfilter_images *images;
    require(osfilter_images_new(&images, NULL) == OSFILTER_OK);
    require(osfilter_images_put_fields(images, &fields, NULL) == OSFILTER_OK);
    if (index.data) {
        require(osfilter_images_put(images, "b", 1, index.data, index.len, NULL) == OSFILTER_OK);
        require_same_platforms(images);
    }
    osfilter_images_free(images);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const struct text document = { (const char *)data, size };
    struct manifest manifest = { 0 };
    struct buffer index = { 0 }, config = { 0 }, fault = { 0 };
    if (manifest_read(document, &manifest, &fault)) {
        buffer_putc(&index, FROM_INDEX);
        buffer_append(&index, manifest.platforms.data, manifest.platforms.len);
        bool is_whole_index = manifest.kind == MANIFEST_INDEX && manifest.children.len == 0;
        require_taken(&index, is_whole_index ? document : (struct text){ 0 });
        require((manifest.kind == MANIFEST_OF_IMAGE) == (manifest.config.string[0] != '\0'));
    }
    buffer_putc(&config, FROM_CONFIG);
    if (config_read(document, &config, &fault))
        require_taken(&config, (struct text){ 0 });

    /* As a file of the disk cache. */
    osfilter_image_platform room[4];
    osfilter_image_fields cached = { sizeof cached };
    image_unpack(document, room, COUNT_OF(room), &cached);
    require(cached.platform_count <= COUNT_OF(room));
    has_any_platform(document);

    manifest_release(&manifest);
    buffer_free(&index);
    buffer_free(&config);
    buffer_free(&fault);
    return 0;
}
