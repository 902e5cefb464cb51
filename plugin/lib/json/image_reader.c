#include "lib/json/image_reader.h"

#include "common/span.h"

static osfilter_text string_of(struct source *source, struct span value)
{
    return text_to_abi(span_string(source, value));
}

/* An index's `platform` and a config have the same keys. */
static void read_platform(struct source *source, struct span object, struct buffer *platforms)
{
    struct span os, architecture, variant, os_version;
    span_pick(source, object,
              (struct pick[]){ { "os", &os },
                               { "architecture", &architecture },
                               { "variant", &variant },
                               { "os.version", &os_version },
                               { 0 } });
    osfilter_image_platform platform;
    platform.os = string_of(source, os);
    platform.architecture = string_of(source, architecture);
    platform.variant = string_of(source, variant);
    platform.os_version = string_of(source, os_version);
    if (!buffer_append(platforms, &platform, sizeof platform))
        source_fail_memory(source);
}

static bool leads_to_an_image(struct text media_type)
{
    return media_type.len == 0 ||
           text_is(media_type, "application/vnd.oci.image.manifest.v1+json") ||
           text_is(media_type, "application/vnd.oci.image.index.v1+json") ||
           text_is(media_type, "application/vnd.docker.distribution.manifest.v2+json") ||
           text_is(media_type, "application/vnd.docker.distribution.manifest.list.v2+json");
}

bool image_read(struct source *source, struct buffer *platforms)
{
    struct span whole = span_of_source(source), manifests, schema_version, entry;
    if (!whole.data)
        source_fail(source, source->json.data, OSFILTER_ERROR_KIND,
                    "expected an image's index or config, found null");
    span_pick(source, whole,
              (struct pick[]){
                  { "manifests", &manifests }, { "schemaVersion", &schema_version }, { 0 } });
    if (!manifests.data) {
        if (schema_version.data)
            source_fail(source, schema_version.data, OSFILTER_ERROR_KIND,
                        "expected an image's index or config, found a manifest: give its config");
        read_platform(source, whole, platforms);
        return true;
    }

    struct scanner s;
    for (span_elements(&s, source, manifests); span_next_element(&s, &entry);) {
        struct span media_type, platform;
        span_pick(
            source, entry,
            (struct pick[]){ { "mediaType", &media_type }, { "platform", &platform }, { 0 } });
        if (leads_to_an_image(span_string(source, media_type)))
            read_platform(source, platform, platforms);
    }
    return false;
}
