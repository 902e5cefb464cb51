#include "cli/registry/manifest.h"

#include "cli/util/memory.h"
#include "common/bounds.h"
#include "common/span.h"

/* The scanner builds no tree, so a hostile document costs no more memory than its own size. */

static void put_platform(struct source *source, struct span object, struct buffer *out)
{
    enum {
        LONGEST_VALUE = 64
    };

    struct span values[4];
    const struct pick picks[] = {
        { "os", &values[0] },
        { "architecture", &values[1] },
        { "variant", &values[2] },
        { "os.version", &values[3] },
        { 0 },
    };
    span_pick(source, object, picks);
    for (const struct pick *pick = picks; pick->key; pick++) {
        const struct text value = span_string(source, *pick->value);
        if (value.len > LONGEST_VALUE)
            source_fail(source, pick->value->data, OSFILTER_ERROR_LIMIT,
                        "it has too long a value: the limit is %d bytes", LONGEST_VALUE);
        else if (value.len > 0 && memchr(value.data, '\0', value.len))
            source_fail_type(source, *pick->value, "a word");
        else
            buffer_append(out, value.data, value.len);
        buffer_putc(out, '\0');
    }
}

void put_any_platform(struct buffer *out)
{
    buffer_append(out, "\0\0\0", sizeof "\0\0\0");
}

static osfilter_text take_string(struct text *rest)
{
    const osfilter_text string = { rest->data, strnlen(rest->data, rest->len) };
    const size_t taken = string.len + (string.len < rest->len);
    *rest = (struct text){ rest->data + taken, rest->len - taken };
    return string;
}

static osfilter_image_platform take_platform(struct text *rest)
{
    osfilter_image_platform platform = { 0 };
    platform.os = take_string(rest);
    platform.architecture = take_string(rest);
    platform.variant = take_string(rest);
    platform.os_version = take_string(rest);
    return platform;
}

bool has_any_platform(struct text platforms)
{
    while (platforms.len > 0) {
        const osfilter_image_platform platform = take_platform(&platforms);
        if (platform.os.len + platform.architecture.len == 0)
            return true;
    }
    return false;
}

bool image_unpack(struct text image, osfilter_image_platform *room, size_t capacity,
                  osfilter_image_fields *out)
{
    if (image.len == 0)
        return false;
    struct text rest = { image.data + 1, image.len - 1 };
    size_t count = 0;
    for (; rest.len > 0 && count < capacity; count++)
        room[count] = take_platform(&rest);
    out->is_single_manifest = image.data[0] == FROM_CONFIG;
    out->platforms = room;
    out->platform_count = rest.len == 0 ? count : 0;
    return rest.len == 0;
}

static void read_digest(struct source *source, struct span descriptor, struct digest *out)
{
    if (!digest_parse(span_member_string(source, descriptor, "digest"), out))
        source_fail(source, descriptor.data, OSFILTER_ERROR_FIELD, "no digest");
}

static void read_entry(struct source *source, struct span entry, struct manifest *out)
{
    struct span type_span, platform;
    span_pick(source, entry,
              (struct pick[]){ { "mediaType", &type_span }, { "platform", &platform }, { 0 } });
    const struct text type = span_string(source, type_span);
    bool is_index = text_is(type, OCI_INDEX) || text_is(type, DOCKER_LIST);
    bool is_manifest =
        type.len == 0 || text_is(type, OCI_MANIFEST) || text_is(type, DOCKER_MANIFEST);

    if (is_index || (is_manifest && !platform.data)) {
        struct digest child;
        read_digest(source, entry, &child);
        buffer_append(&out->children, &child, sizeof child);
    } else if (is_manifest) {
        put_platform(source, platform, &out->platforms);
    }
}

static void read_index(struct source *source, struct span entries, struct manifest *out)
{
    struct scanner s;
    struct span entry;
    size_t count = 0;
    out->kind = MANIFEST_INDEX;
    for (span_elements(&s, source, entries); span_next_element(&s, &entry);) {
        if (++count > MAX_INDEX_ENTRIES)
            source_fail(source, entry.data, OSFILTER_ERROR_LIMIT,
                        "it has too many entries: the limit is %d", MAX_INDEX_ENTRIES);
        else
            read_entry(source, entry, out);
    }
}

static bool is_file_system(struct text layer_type)
{
    return layer_type.len == 0 || text_contains_any_case(layer_type, ".image.layer.") ||
           text_contains_any_case(layer_type, ".image.rootfs.");
}

/* Wasm has many media types, and each has the word in its config's or in a layer's. */
static void read_single(struct source *source, struct span config, struct span layers,
                        struct manifest *out)
{
    const struct text type = span_member_string(source, config, "mediaType");
    bool is_wasm = text_contains_any_case(type, "wasm"), has_layers = false, has_files = false;
    struct scanner s;
    struct span layer;
    for (span_elements(&s, source, layers); span_next_element(&s, &layer); has_layers = true) {
        const struct text layer_type = span_member_string(source, layer, "mediaType");
        is_wasm |= text_contains_any_case(layer_type, "wasm");
        has_files |= is_file_system(layer_type);
    }
    out->has_only_data = has_layers && !has_files && !is_wasm;

    if (text_is(type, "application/vnd.oci.image.config.v1+json") ||
        text_is(type, "application/vnd.docker.container.image.v1+json")) {
        out->kind = MANIFEST_OF_IMAGE;
        read_digest(source, config, &out->config);
    } else if (!is_wasm && type.len > 0 && !text_is(type, "application/octet-stream")) {
        out->kind = MANIFEST_OF_ARTIFACT;
    }
}

static bool close_source(struct source *source, struct buffer *fault)
{
    osfilter_error error;
    const osfilter_status status = source_close(source, &error);
    if (status == OSFILTER_ERROR_LIMIT)
        buffer_printf(fault, "cannot be read: %s", error.message);
    else if (status == OSFILTER_ERROR_SYNTAX)
        buffer_puts(fault, "is not JSON");
    else if (status != OSFILTER_OK)
        buffer_puts(fault, "lacks a field, or has one of the wrong type");
    return status == OSFILTER_OK;
}

bool manifest_read(struct text json, struct manifest *out, struct buffer *fault)
{
    struct source source;
    struct span entries, config, layers;
    source_open(&source, json.data, json.len);
    span_pick(&source, span_of_source(&source),
              (struct pick[]){
                  { "manifests", &entries }, { "config", &config }, { "layers", &layers }, { 0 } });
    if (!entries.data == !config.data)
        source_fail(&source, json.data, OSFILTER_ERROR_KIND, "neither or both");
    else if (entries.data)
        read_index(&source, entries, out);
    else
        read_single(&source, config, layers, out);
    return close_source(&source, fault);
}

void manifest_release(struct manifest *manifest)
{
    buffer_free(&manifest->platforms);
    buffer_free(&manifest->children);
}

bool manifest_has_variant(struct text json, const struct digest *digest)
{
    struct source source;
    struct scanner s;
    struct span entry;
    bool has_it = false, has_another = false;
    source_open(&source, json.data, json.len);
    span_elements(&s, &source, span_member(&source, span_of_source(&source), "manifests"));
    while (span_next_element(&s, &entry)) {
        const struct span platform = span_member(&source, entry, "platform");
        if (text_is(span_member_string(&source, entry, "digest"), digest->string))
            has_it = true;
        else
            has_another |= !text_is(span_member_string(&source, platform, "os"), "unknown");
    }
    return memory_note(source_close(&source, NULL)) == OSFILTER_OK && has_it && has_another;
}

bool manifest_is_of_schema_1(struct text json)
{
    struct source source;
    source_open(&source, json.data, json.len);
    const bool has_old_layers = span_member(&source, span_of_source(&source), "fsLayers").data;
    source_close(&source, NULL);
    return has_old_layers;
}

bool config_read(struct text json, struct buffer *out, struct buffer *fault)
{
    struct source source;
    source_open(&source, json.data, json.len);
    put_platform(&source, span_of_source(&source), out);
    return close_source(&source, fault);
}
