/* From a tag to a digest, and from there through the manifests to the platforms. */
#include <math.h>

#include "cli/registry/disk_cache.h"
#include "cli/registry/manifest.h"
#include "cli/registry/repository.h"
#include "cli/util/memory.h"
#include "common/bounds.h"

static bool accept_unless(struct repository *r, const char *document, const char *fault)
{
    return !fault || image_answer_fail(r->answer, IMAGE_BAD_RESPONSE, "its %s %s", document, fault);
}

static bool verify_body(struct repository *r, const char *document, const struct digest *digest)
{
    bool is_intact = digest_matches(digest, buffer_text(&r->body));
    return accept_unless(r, document, is_intact ? NULL : "does not match its digest");
}

static bool fetch_manifest(struct repository *r, const struct digest *digest)
{
    return repository_fetch(r, "manifests", digest->string, false) &&
           verify_body(r, "manifest", digest);
}

static bool read_manifest(struct repository *r, struct manifest *out)
{
    return accept_unless(r, "manifest", manifest_read(buffer_text(&r->body), out));
}

static bool put_config(struct repository *r, const struct digest *digest, struct buffer *out)
{
    return repository_fetch(r, "blobs", digest->string, false) &&
           verify_body(r, "config", digest) &&
           accept_unless(r, "config", config_read(buffer_text(&r->body), out));
}

/* Appends the platforms that a manifest leads to. */
/* NOLINTNEXTLINE(misc-no-recursion): to MAX_INDEX_DEPTH */
static bool put_entries(struct repository *r, const struct manifest *manifest, int depth,
                        struct buffer *out)
{
    if (manifest->kind == MANIFEST_OF_IMAGE)
        return put_config(r, &manifest->config, out);
    if (manifest->kind == MANIFEST_OF_ARTIFACT) {
        put_any_platform(out);
        return true;
    }
    if (depth > MAX_INDEX_DEPTH)
        return accept_unless(r, "indexes", "are nested too deeply");

    buffer_append(out, manifest->platforms.data, manifest->platforms.len);
    bool is_fine =
        out->len <= MAX_IMAGE_PLATFORMS_TEXT || accept_unless(r, "index", "has too many entries");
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
    is_fine =
        is_fine && (manifest.kind == MANIFEST_OF_ARTIFACT || put_entries(r, &manifest, 1, out));
    manifest_release(&manifest);
    return is_fine;
}

static double read_digest(void *repository, struct buffer *out)
{
    struct repository *r = repository;
    const struct digest *digest = &r->answer->digest;
    bool uses_disk = !r->registry->options->is_guarded;
    if (uses_disk && disk_cache_read(digest, out))
        return INFINITY;
    bool is_fetched = r->body.len > 0; /* by its tag */
    if (!(is_fetched || fetch_manifest(r, digest)) || !put_image(r, out))
        return CACHE_FAILED;
    if (uses_disk && !memory_has_run_out())
        disk_cache_write(digest, buffer_text(out));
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

/* A GET spends the quota that the nodes share, so it is only for a registry whose HEAD is no use. */
static bool resolve_tag(struct repository *r, struct digest *out)
{
    bool has_answered = repository_fetch(r, "manifests", r->image->tag, true);
    if (has_answered && read_digest_header(r, out))
        return true;
    if (!has_answered && r->response.status != 405 && r->response.status != 501)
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

    struct buffer key = { 0 }, platforms = { 0 };
    repository_put_key(r, "digest", answer->digest.string, &key);
    bool is_read = repository_get_or_make(r, &key, read_digest, &platforms);
    buffer_free(is_read ? &answer->text : &platforms);
    if (is_read)
        answer->text = platforms;
    return is_read;
}
