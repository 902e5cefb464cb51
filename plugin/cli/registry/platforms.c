/* From a tag to a digest, and from there through the manifests to the platforms. */
#include <math.h>

#include "cli/registry/disk_cache.h"
#include "cli/registry/manifest.h"
#include "cli/registry/repository.h"
#include "cli/util/memory.h"
#include "common/bounds.h"

/* Blames the document in the body. */
static bool refuse(struct repository *r, const char *document, const char *fault)
{
    /* Its digest leaves out its signatures, so that is the first thing to seem wrong. */
    if (manifest_is_of_schema_1(buffer_text(&r->body)))
        fault = "is of schema 1, which containerd no longer pulls";
    return image_answer_fail(r->answer, IMAGE_BAD_RESPONSE, "its %s %s", document, fault);
}

static bool verify_body(struct repository *r, const char *document, const struct digest *digest)
{
    return digest_matches(digest, buffer_text(&r->body)) ||
           refuse(r, document, "does not match its digest");
}

static bool fetch_manifest(struct repository *r, const struct digest *digest)
{
    return repository_fetch(r, "manifests", digest->string, false) &&
           verify_body(r, "manifest", digest);
}

static bool read_manifest(struct repository *r, struct manifest *out)
{
    struct buffer fault = { 0 };
    bool is_read = manifest_read(buffer_text(&r->body), out, &fault) ||
                   refuse(r, "manifest", buffer_string(&fault));
    buffer_free(&fault);
    return is_read;
}

static bool put_config(struct repository *r, const struct manifest *image, bool is_entry,
                       struct buffer *out)
{
    struct buffer platform = { 0 }, fault = { 0 };
    bool is_read = repository_fetch(r, "blobs", image->config.string, false) &&
                   verify_body(r, "config", &image->config) &&
                   (config_read(buffer_text(&r->body), &platform, &fault) ||
                    refuse(r, "config", buffer_string(&fault)));
    /* For the sake of old registries, a signature has an image's config that says nothing. */
    bool is_artifact = is_entry && image->has_only_data && has_any_platform(buffer_text(&platform));
    if (!is_artifact)
        buffer_append(out, platform.data, platform.len);
    buffer_free(&platform);
    buffer_free(&fault);
    return is_read;
}

/* Appends the platforms that a manifest leads to. */
/* NOLINTNEXTLINE(misc-no-recursion): to MAX_INDEX_DEPTH */
static bool put_entries(struct repository *r, const struct manifest *manifest, int depth,
                        struct buffer *out)
{
    if (manifest->kind == MANIFEST_OF_IMAGE)
        return put_config(r, manifest, depth > 1, out);
    if (manifest->kind == MANIFEST_OF_UNKNOWN && depth > 1)
        put_any_platform(out);
    if (manifest->kind != MANIFEST_INDEX)
        return true;
    if (depth > MAX_INDEX_DEPTH)
        return image_answer_fail(r->answer, IMAGE_BAD_RESPONSE,
                                 "its indexes are nested too deeply: the limit is %d",
                                 MAX_INDEX_DEPTH);

    buffer_append(out, manifest->platforms.data, manifest->platforms.len);
    bool is_fine = out->len <= MAX_IMAGE_PLATFORMS_TEXT ||
                   image_answer_fail(r->answer, IMAGE_BAD_RESPONSE,
                                     "its platforms are over the limit of %d KiB",
                                     MAX_IMAGE_PLATFORMS_TEXT >> 10);
    for (size_t i = 0; is_fine && i < BUFFER_COUNT(&manifest->children, struct digest); i++) {
        struct manifest child = { 0 };
        is_fine = fetch_manifest(r, &BUFFER_ITEMS(&manifest->children, struct digest)[i]) &&
                  read_manifest(r, &child) && put_entries(r, &child, depth + 1, out);
        manifest_release(&child);
    }
    return is_fine;
}

/* Writes the image whose manifest is in the body. */
static bool put_image(struct repository *r, struct buffer *out)
{
    struct manifest manifest = { 0 };
    bool is_fine = read_manifest(r, &manifest);
    buffer_putc(out, manifest.kind == MANIFEST_OF_IMAGE ? FROM_CONFIG : FROM_INDEX);
    is_fine = is_fine && put_entries(r, &manifest, 1, out);
    manifest_release(&manifest);
    return is_fine;
}

static bool asks_for_variant(const struct repository *r)
{
    return r->image->tag[0] && r->image->digest.string[0];
}

static bool put_whether_variant(const struct repository *r, struct buffer *out)
{
    const bool is_variant = manifest_has_variant(buffer_text(&r->body), &r->image->digest);
    buffer_puts(out, is_variant ? IS_VARIANT : "no variant");
    return true;
}

/* What the answer is cached under. No image has a digest with that prefix. */
static struct digest cache_name(const struct repository *r)
{
    if (!asks_for_variant(r))
        return r->answer->digest;
    char both[2 * sizeof(struct digest)];
    stpcpy(stpcpy(both, r->answer->digest.string), r->image->digest.string);
    const struct digest hash = digest_of(text_of(both));
    struct digest name;
    stpcpy(stpcpy(name.string, "variant-"), hash.string);
    return name;
}

static double read_digest(void *repository, struct buffer *out)
{
    struct repository *r = repository;
    const struct digest name = cache_name(r);
    bool uses_disk = !r->registry->options->is_multi_tenant;
    if (uses_disk && disk_cache_read(&name, out))
        return INFINITY;
    bool is_fetched = r->body.len > 0; /* by its tag */
    if (!(is_fetched || fetch_manifest(r, &r->answer->digest)) ||
        !(asks_for_variant(r) ? put_whether_variant(r, out) : put_image(r, out)))
        return CACHE_FAILED;
    if (uses_disk && !memory_has_run_out())
        disk_cache_write(&name, buffer_text(out));
    return INFINITY;
}

static bool read_digest_header(const struct repository *r, struct digest *out)
{
    struct buffer header = { 0 };
    http_response_header(&r->response, "Docker-Content-Digest", &header);
    bool is_there = digest_parse(buffer_text(&header), out);
    buffer_free(&header);
    return is_there;
}

/* The answer to a HEAD has no body, and so no reason. These statuses say too little without one. */
static bool lacks_reason(const struct repository *r)
{
    const long status = r->response.status;
    return repository_quotes_reasons(r) && r->was_head && status / 100 == 4 && status != 401 &&
           status != 404 && status != 408 && status != 429;
}

/* A GET spends the quota that the nodes share, so it is only for a registry whose HEAD is no use. */
static bool resolve_tag(struct repository *r, struct digest *out)
{
    bool has_answered = repository_fetch(r, "manifests", r->image->tag, true);
    if (has_answered && read_digest_header(r, out))
        return true;
    if (!has_answered && r->response.status != 405 && r->response.status != 501 && !lacks_reason(r))
        return false;

    r->answer->outcome = IMAGE_READ;
    if (!repository_fetch(r, "manifests", r->image->tag, false))
        return false;
    if (!read_digest_header(r, out))
        *out = digest_of(buffer_text(&r->body));
    return verify_body(r, "manifest", out);
}

bool repository_read_platforms(struct repository *r)
{
    struct image_answer *answer = r->answer;
    answer->digest = r->image->digest;
    repository_recall_authorization(r);
    if (r->image->tag[0] && !resolve_tag(r, &answer->digest))
        return false;
    if (asks_for_variant(r) && strcmp(answer->digest.string, r->image->digest.string) == 0)
        return true;

    struct buffer key = { 0 }, platforms = { 0 };
    const struct digest name = cache_name(r);
    repository_put_key(r, "digest", name.string, &key);
    bool is_read = repository_get_or_make(r, &key, read_digest, &platforms);
    buffer_free(is_read ? &answer->text : &platforms);
    if (is_read)
        answer->text = platforms;
    return is_read;
}
