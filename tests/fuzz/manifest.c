/* A registry's documents: the library takes whatever the client has reduced one to. */
#include "cli/registry/manifest.h"
#include "common/bounds.h"
#include "fuzz/target.h"

static void require_taken(struct buffer *image)
{
    osfilter_image_platform room[MAX_INDEX_ENTRIES];
    osfilter_image_fields fields = { sizeof fields, .name = { "a", 1 } };
    require(image_unpack(buffer_text(image), room, COUNT_OF(room), &fields));
    require(!fields.is_single_manifest || fields.platform_count == 1);

    osfilter_images *images;
    require(osfilter_images_new(&images, NULL) == OSFILTER_OK);
    require(osfilter_images_put_fields(images, &fields, NULL) == OSFILTER_OK);
    osfilter_images_free(images);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const struct text document = { (const char *)data, size };
    struct manifest manifest = { 0 };
    struct buffer index = { 0 }, config = { 0 };
    if (!manifest_read(document, &manifest)) {
        buffer_putc(&index, FROM_INDEX);
        buffer_append(&index, manifest.platforms.data, manifest.platforms.len);
        require_taken(&index);
        require((manifest.kind == MANIFEST_OF_IMAGE) == (manifest.config.string[0] != '\0'));
    }
    buffer_putc(&config, FROM_CONFIG);
    if (!config_read(document, &config))
        require_taken(&config);
    manifest_release(&manifest);
    buffer_free(&index);
    buffer_free(&config);
    return 0;
}
