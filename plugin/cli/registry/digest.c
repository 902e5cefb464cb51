#include "cli/registry/digest.h"

#include <gnutls/crypto.h>
#include <stdlib.h>

static const struct algorithm {
    const char *prefix;
    gnutls_digest_algorithm_t id;
    size_t size;
} algorithms[] = {
    { "sha256:", GNUTLS_DIG_SHA256, 32 },
    { "sha384:", GNUTLS_DIG_SHA384, 48 },
    { "sha512:", GNUTLS_DIG_SHA512, 64 },
};

static const struct algorithm *algorithm_of(struct text digest)
{
    for (size_t i = 0; i < COUNT_OF(algorithms); i++)
        if (text_starts_with(digest, algorithms[i].prefix))
            return &algorithms[i];
    return NULL;
}

bool digest_parse(struct text text, struct digest *out)
{
    const struct algorithm *algorithm = algorithm_of(text);
    *out = (struct digest){ "" };
    if (!algorithm || text.len != strlen(algorithm->prefix) + 2 * algorithm->size)
        return false;
    for (size_t i = strlen(algorithm->prefix); i < text.len; i++)
        if (!ascii_is_digit(text.data[i]) && (text.data[i] < 'a' || text.data[i] > 'f'))
            return false;
    memcpy(out->string, text.data, text.len);
    return true;
}

static struct digest hash(const struct algorithm *algorithm, struct text content)
{
    unsigned char bytes[64];
    /* Digests keep one login's answers from another's, so there is no going on without them. */
    if (gnutls_hash_fast(algorithm->id, content.data, content.len, bytes) != GNUTLS_E_SUCCESS)
        abort();
    struct digest digest = { "" };
    char *at = stpcpy(digest.string, algorithm->prefix);
    for (size_t i = 0; i < algorithm->size; i++) {
        *at++ = "0123456789abcdef"[bytes[i] >> 4];
        *at++ = "0123456789abcdef"[bytes[i] & 15];
    }
    return digest;
}

struct digest digest_of(struct text content)
{
    return hash(&algorithms[0], content);
}

bool digest_matches(const struct digest *digest, struct text content)
{
    const struct algorithm *algorithm = algorithm_of(text_of(digest->string));
    const struct digest actual = hash(algorithm ? algorithm : &algorithms[0], content);
    return strcmp(actual.string, digest->string) == 0;
}
