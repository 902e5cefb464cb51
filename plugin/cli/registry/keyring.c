#include "cli/registry/keyring.h"

#include <fnmatch.h>
#include <stdlib.h>

#include "cli/http/url.h"
#include "cli/input/reader.h"
#include "cli/registry/reference.h"
#include "cli/util/base64.h"
#include "cli/util/memory.h"
#include "cli/util/terminal.h"
#include "common/bounds.h"

/* ---- Reading --------------------------------------------------------------------------------- */

bool is_token(struct text text)
{
    for (size_t i = 0; i < text.len; i++)
        if (text.data[i] < '!' || text.data[i] > '~')
            return false;
    return text.len > 0 && text.len <= MAX_REGISTRY_TOKEN;
}

void span_pick_any_case(struct source *source, struct span object, const struct pick *picks)
{
    for (const struct pick *pick = picks; pick->key; pick++)
        *pick->value = (struct span){ 0 };

    struct scanner s;
    struct text key;
    struct span value;
    for (span_members(&s, source, object); span_next_member(&s, &key, &value);)
        for (const struct pick *pick = picks; pick->key; pick++)
            if (text_equal_any_case(key, text_of(pick->key)))
                *pick->value = value;
}

static void put_basic_pair(struct buffer *out, struct text pair)
{
    buffer_puts(out, pair.len > MAX_PASSWORD ? LOGIN_TOO_LARGE : LOGIN_BASIC);
    if (pair.len <= MAX_PASSWORD)
        base64_encode(pair, out);
}

void login_put_basic(struct buffer *out, struct text user, struct text password)
{
    struct buffer pair = { 0 };
    buffer_printf(&pair, "%.*s:%.*s", TEXT_ARGS(user), TEXT_ARGS(password));
    put_basic_pair(out, buffer_text(&pair));
    buffer_free(&pair);
}

static bool drop_prefix(struct text *text, const char *prefix)
{
    bool has_it = text_starts_with(*text, prefix);
    if (has_it)
        *text = (struct text){ text->data + strlen(prefix), text->len - strlen(prefix) };
    return has_it;
}

/* A pattern is HOST[:PORT][/PATH]. To Docker, a key that is a URL stands for its whole host. */
static void put_pattern(struct buffer *keyring, struct text key, bool is_for_kubelet)
{
    bool is_url = drop_prefix(&key, "https://") || drop_prefix(&key, "http://");
    const char *slash = memchr(key.data, '/', key.len);
    const struct text host = { key.data, slash ? (size_t)(slash - key.data) : key.len };
    struct text path = { key.data + host.len, key.len - host.len };
    if (!drop_prefix(&path, "/v1/") && !drop_prefix(&path, "/v2/"))
        drop_prefix(&path, "/");
    if (is_url && !is_for_kubelet)
        path.len = 0;
    /* "%.*s" stops at a NUL, which would otherwise start a login of the writer's choice. */
    buffer_printf(keyring, "%.*s%s%.*s", TEXT_ARGS(host), path.len > 0 ? "/" : "", TEXT_ARGS(path));
    buffer_putc(keyring, '\0');
}

static void put_password(struct source *source, struct span entry, struct buffer *out)
{
    struct span auth, user_span, password_span;
    span_pick_any_case(
        source, entry,
        (struct pick[]){
            { "auth", &auth }, { "username", &user_span }, { "password", &password_span }, { 0 } });
    const struct text encoded = span_string(source, auth);
    const struct text user = span_string(source, user_span);
    const struct text password = span_string(source, password_span);
    struct buffer pair = { 0 };
    if (encoded.len == 0 && user.len + password.len > 0)
        login_put_basic(out, user, password);
    else if (encoded.len > 0 && base64_decode(encoded, &pair) && strchr(buffer_string(&pair), ':'))
        put_basic_pair(out, buffer_text(&pair));
    else if (encoded.len > 0)
        source_fail(source, auth.data, OSFILTER_ERROR_FIELD, "expected USER:PASSWORD in base64");
    buffer_free(&pair);
}

/* False if there is no value. */
static bool put_word(struct source *source, struct span value, const char *kind, struct buffer *out)
{
    const struct text word = span_string(source, value);
    if (word.len > MAX_REGISTRY_TOKEN)
        buffer_puts(out, LOGIN_TOO_LARGE);
    else if (word.len > 0 && !is_token(word))
        source_fail(source, value.data, OSFILTER_ERROR_FIELD, "expected one word");
    else if (word.len > 0)
        buffer_printf(out, "%s%.*s", kind, TEXT_ARGS(word));
    return word.len > 0;
}

/* False if it has none. */
static bool put_token(struct source *source, struct span entry, struct buffer *out)
{
    struct span bearer, refresh;
    span_pick_any_case(
        source, entry,
        (struct pick[]){ { "registrytoken", &bearer }, { "identitytoken", &refresh }, { 0 } });
    return put_word(source, bearer, LOGIN_BEARER, out) ||
           put_word(source, refresh, LOGIN_REFRESH, out);
}

static void add_auths(struct source *source, struct span auths, bool is_for_kubelet,
                      struct buffer *keyring)
{
    struct scanner s;
    struct text key;
    struct span entry;
    for (span_members(&s, source, auths); span_next_member(&s, &key, &entry);) {
        put_pattern(keyring, key, is_for_kubelet);
        if (is_for_kubelet || !put_token(source, entry, keyring))
            put_password(source, entry, keyring);
        buffer_putc(keyring, '\0');
    }
}

bool keyring_add_secret(struct buffer *keyring, struct text base64, bool is_legacy)
{
    const size_t before = keyring->len;
    struct buffer json = { 0 };
    struct source source;
    bool is_decoded = base64_decode(base64, &json);
    source_open(&source, buffer_text(&json).data, json.len);
    struct span auths = span_of_source(&source);
    if (!is_legacy)
        span_pick_any_case(&source, auths, (struct pick[]){ { "auths", &auths }, { 0 } });
    add_auths(&source, auths, true, keyring);
    bool is_fine = source_close(&source, NULL) == OSFILTER_OK && is_decoded && !keyring->failed;
    if (!is_fine)
        keyring->len = before;
    buffer_free(&json);
    return is_fine;
}

static void read_config(struct source *source, struct document *document,
                        struct docker_config *config)
{
    struct span auths, helpers, store, kind, helper;
    span_pick_any_case(source, document_root(document),
                       (struct pick[]){ { "auths", &auths },
                                        { "credHelpers", &helpers },
                                        { "credsStore", &store },
                                        { "kind", &kind },
                                        { 0 } });
    if (kind.data)
        source_fail(source, kind.data, OSFILTER_ERROR_KIND,
                    "expected Docker's config.json, and this is a Kubernetes object");

    struct scanner s;
    struct text key;
    for (span_members(&s, source, helpers); span_next_member(&s, &key, &helper);) {
        put_pattern(&config->keyring, key, false);
        put_word(source, helper, LOGIN_HELPER, &config->keyring);
        buffer_putc(&config->keyring, '\0');
    }
    add_auths(source, auths, false, &config->keyring);
    put_word(source, store, LOGIN_HELPER, &config->default_helper);
}

/* Closes the reader, which was opened when memory_failures() was `failures`. */
static bool load_config(struct docker_config *config, struct reader *reader, size_t failures)
{
    buffer_puts(&config->source, reader->document.file);
    reader->document.holds_credentials = true;
    while (reader->problem.len == 0 && reader_next(reader)) {
        struct document *document = &reader->document;
        struct source source;
        osfilter_error error;
        source_open(&source, document->json.data, document->json.len);
        read_config(&source, document, config);
        if (source_close(&source, &error) != OSFILTER_OK)
            document_describe(document, document->json.data, &error, &reader->problem);
    }
    bool is_loaded = reader_close(reader);
    is_loaded &= had_memory_since(failures);
    if (!is_loaded)
        docker_config_release(config);
    return is_loaded;
}

bool docker_config_load(struct docker_config *config, const char *path)
{
    const size_t failures = memory_failures();
    struct reader reader;
    reader_open(&reader, path);
    return load_config(config, &reader, failures);
}

bool docker_config_parse(struct docker_config *config, const char *label, struct text json)
{
    const size_t failures = memory_failures();
    struct reader reader;
    reader_open_text(&reader, label, json);
    return load_config(config, &reader, failures);
}

void docker_config_release(struct docker_config *config)
{
    buffer_free(&config->keyring);
    buffer_free(&config->default_helper);
    buffer_free(&config->source);
}

const char *docker_server_name(const char *host)
{
    return strcmp(host, DOCKER_HUB) == 0 ? "https://index.docker.io/v1/" : host;
}

/* ---- Matching -------------------------------------------------------------------------------- */

/* With slashes for dots, a wildcard stays inside one label. */
static bool copy_as_path(struct text host, char *out, size_t size)
{
    if (host.len >= size)
        return false;
    for (size_t i = 0; i < host.len; i++)
        out[i] = (char)(host.data[i] == '.' ? '/' : ascii_lower(host.data[i]));
    out[host.len] = '\0';
    return true;
}

static bool pattern_matches(const char *pattern, const char *host, const char *path)
{
    const char *slash = strchrnul(pattern, '/');
    struct text glob, wanted_port, name, port;
    split_host_port((struct text){ pattern, (size_t)(slash - pattern) }, &glob, &wanted_port);
    split_host_port(text_of(host), &name, &port);
    char glob_path[256], name_path[256];
    return text_equal(port, wanted_port) && text_starts_with(text_of(path), slash + !!*slash) &&
           copy_as_path(glob, glob_path, sizeof glob_path) &&
           copy_as_path(name, name_path, sizeof name_path) &&
           fnmatch(glob_path, name_path, FNM_PATHNAME) == 0;
}

/* In reverse byte order, so a longer path comes first; and then as they were written. */
static int compare_patterns(const void *left, const void *right)
{
    const char *a = *(const char *const *)left, *b = *(const char *const *)right;
    int order = strcmp(b, a);
    return order ? order : a < b ? -1 : 1;
}

static bool match_host(struct text keyring, const char *host, const char *path,
                       struct buffer *logins)
{
    struct buffer matches = { 0 };
    for (const char *pattern = keyring.data; pattern < keyring.data + keyring.len;
         pattern = next_string(next_string(pattern)))
        if (pattern_matches(pattern, host, path))
            buffer_append(&matches, &pattern, sizeof pattern);
    const char **patterns = BUFFER_ITEMS(&matches, const char *);
    size_t count = BUFFER_COUNT(&matches, const char *);
    if (count > 1)
        qsort(patterns, count, sizeof *patterns, compare_patterns);
    for (size_t i = 0, taken = 0; i < count && taken < MAX_LOGINS_PER_IMAGE; i++) {
        const char *login = next_string(patterns[i]);
        taken += login[0] && buffer_append(logins, login, strlen(login) + 1);
    }
    logins->failed |= matches.failed;
    buffer_free(&matches);
    return count > 0;
}

bool keyring_match(struct text keyring, const char *host, const char *path, struct buffer *logins)
{
    const size_t before = logins->len;
    bool has_match = match_host(keyring, host, path, logins);
    if (logins->len == before && strcmp(host, DOCKER_HUB) == 0)
        has_match |= match_host(keyring, "index." DOCKER_HUB, path, logins);
    return has_match;
}

bool keyring_names_host(struct text keyring, const char *host)
{
    const char *alias = strcmp(host, DOCKER_HUB) == 0 ? "index." DOCKER_HUB : host;
    for (const char *pattern = keyring.data; pattern < keyring.data + keyring.len;
         pattern = next_string(next_string(pattern))) {
        const struct text named = { pattern, strcspn(pattern, "/") };
        if (text_equal_any_case(named, text_of(host)) || text_is(named, alias))
            return true;
    }
    return false;
}
