#include "cli/registry/registry.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "cli/registry/manifest.h"
#include "cli/registry/repository.h"
#include "cli/util/clock.h"
#include "cli/util/file_time.h"
#include "cli/util/memory.h"
#include "cli/util/pem.h"
#include "cli/util/terminal.h"
#include "common/bounds.h"

/* ---- Answers --------------------------------------------------------------------------------- */

bool image_answer_fail(struct image_answer *answer, enum image_outcome outcome, const char *format,
                       ...)
{
    buffer_free(&answer->text);
    *answer = (struct image_answer){ .outcome = outcome };
    va_list args;
    va_start(args, format);
    buffer_vprintf(&answer->text, format, args);
    va_end(args);
    return false;
}

void image_answer_copy(struct image_answer *to, const struct image_answer *from)
{
    buffer_free(&to->text);
    *to = (struct image_answer){ from->outcome, .digest = from->digest };
    if (!buffer_append(&to->text, from->text.data, from->text.len))
        image_answer_fail(to, IMAGE_OVER_LIMIT, "out of memory");
}

bool image_answer_put(struct image_answer *answer, struct text name, const struct plugin *lib,
                      osfilter_images *set)
{
    osfilter_image_platform room[MAX_IMAGE_PLATFORMS];
    osfilter_image_fields fields = { sizeof fields, .name = { name.data, name.len } };
    if (answer->outcome == IMAGE_READ &&
        !image_unpack(buffer_text(&answer->text), room, COUNT_OF(room), &fields))
        image_answer_fail(answer, IMAGE_BAD_RESPONSE, "it has over %d platforms",
                          MAX_IMAGE_PLATFORMS);
    if (answer->outcome != IMAGE_READ)
        fields.error = (osfilter_text){ answer->text.data, answer->text.len };
    return lib->images_put_fields(set, &fields, NULL) == OSFILTER_OK;
}

bool image_name_parse(struct text name, struct reference *out, struct image_answer *answer)
{
    const char *fault = reference_parse(name, out);
    return !fault || image_answer_fail(answer, IMAGE_BAD_NAME, "the name is invalid: %s", fault);
}

/* ---- Mirrors and allowed hosts --------------------------------------------------------------- */

static const struct mirror *find_mirror(const struct registry *registry, struct text host)
{
    const struct mirror *mirrors = BUFFER_ITEMS(&registry->mirrors, struct mirror);
    for (size_t i = 0; i < BUFFER_COUNT(&registry->mirrors, struct mirror); i++)
        if (text_equal_any_case(mirrors[i].registry, host))
            return &mirrors[i];
    return NULL;
}

/* The URL is never quoted, since it may hold a password. */
static bool add_mirror(struct registry *registry, const char *flag)
{
    const char *url = strchr(flag, '=');
    struct mirror mirror = { .registry = { flag, url ? (size_t)(url++ - flag) : 0 } };
    if (!url || !is_registry_host(mirror.registry))
        return complain("--registry-mirror takes HOST=URL, as in docker.io=https://mirror.example");
    if (text_is(mirror.registry, "index." DOCKER_HUB))
        mirror.registry = text_of(DOCKER_HUB);
    if (!url_origin(url, &mirror.origin) || strpbrk(url, "@?#") ||
        strlen(url) + sizeof "/v2" > sizeof mirror.api_root)
        return complain(
            "--registry-mirror %.*s: expected a URL that starts with https:// or http://, "
            "with no login or query",
            TEXT_ARGS(mirror.registry));
    if (find_mirror(registry, mirror.registry))
        return complain("--registry-mirror %.*s is given twice", TEXT_ARGS(mirror.registry));

    const char *host = strstr(url, "://") + strlen("://"), *path = strchrnul(host, '/');
    const char *end = strchr(path, '\0'), *version = strstr(path, "/v2");
    while (end > path && end[-1] == '/')
        end--;
    bool is_api_root = version && (version[3] == '/' || version[3] == '\0');
    snprintf(mirror.host, sizeof mirror.host, "%.*s", (int)(path - host), host);
    snprintf(mirror.api_root, sizeof mirror.api_root, "%.*s%s", (int)(end - url), url,
             is_api_root ? "" : "/v2");
    return buffer_append(&registry->mirrors, &mirror, sizeof mirror) || complain("out of memory");
}

bool registry_allows(const struct registry *registry, const struct origin *origin)
{
    const struct buffer *allowed = &registry->options->allowed_hosts;
    for (size_t i = 0; i < BUFFER_COUNT(allowed, const char *); i++)
        if (origin_matches(origin, text_of(BUFFER_ITEMS(allowed, const char *)[i])))
            return true;
    for (size_t i = 0; i < BUFFER_COUNT(&registry->mirrors, struct mirror); i++)
        if (origin_equal(origin, &BUFFER_ITEMS(&registry->mirrors, struct mirror)[i].origin))
            return true;
    return false;
}

/* ---- Opening --------------------------------------------------------------------------------- */

static bool read_hosts(struct registry *registry)
{
    const struct registry_options *options = registry->options;
    for (size_t i = 0; i < BUFFER_COUNT(&options->allowed_hosts, const char *); i++) {
        const char *host = BUFFER_ITEMS(&options->allowed_hosts, const char *)[i];
        if (!is_registry_host(text_of(host)))
            return complain("--allow-registry takes one HOST or HOST:PORT, not \"%s\"", host);
    }
    for (size_t i = 0; i < BUFFER_COUNT(&options->mirrors, const char *); i++)
        if (!add_mirror(registry, BUFFER_ITEMS(&options->mirrors, const char *)[i]))
            return false;
    return true;
}

/* As for Docker, a fault in this one is told, and public images are still read. */
static void load_users_config(struct docker_config *config)
{
    const char *folder = getenv("DOCKER_CONFIG"), *home = getenv("HOME");
    struct buffer path = { 0 };
    if (folder && folder[0])
        buffer_printf(&path, "%s/config.json", folder);
    else if (home)
        buffer_printf(&path, "%s/.docker/config.json", home);
    if (access(buffer_string(&path), F_OK) == 0)
        docker_config_load(config, buffer_string(&path));
    buffer_free(&path);
}

static bool load_config(struct registry *registry)
{
    const char *path = registry->options->config_path;
    if (!path && !registry->options->is_guarded)
        load_users_config(&registry->config);
    if (!path)
        return true;

    struct docker_config config = { 0 };
    registry->config_time = file_modified_at(path);
    if (!docker_config_load(&config, path))
        return false;
    if (config.keyring.len + config.default_helper.len == 0)
        inform("%s has no login under auths, credHelpers or credsStore", path);
    docker_config_release(&registry->config);
    registry->config = config;
    return true;
}

static bool check_authority(const char *path)
{
    if (!path)
        return true;
    struct pem authority = pem_read(path);
    bool is_fine = pem_check(&authority, NULL, NULL);
    pem_free(&authority);
    return is_fine;
}

struct registry *registry_open(const struct registry_options *options)
{
    struct registry *registry = malloc(sizeof *registry);
    if (registry)
        *registry = (struct registry){
            .options = options,
            .client = http_client_new(),
            .cache = cache_new(MAX_IMAGE_CACHE),
            .config_lock = PTHREAD_MUTEX_INITIALIZER,
        };
    if (!registry || !registry->client || !registry->cache)
        complain("out of memory");
    else if (read_hosts(registry) && load_config(registry) &&
             check_authority(options->authority_path))
        return registry;
    registry_close(registry);
    return NULL;
}

void registry_close(struct registry *registry)
{
    if (!registry)
        return;
    http_client_free(registry->client);
    cache_free(registry->cache);
    docker_config_release(&registry->config);
    buffer_free(&registry->mirrors);
    free(registry);
}

void registry_interrupt(struct registry *registry)
{
    atomic_store(&registry->is_interrupted, true);
}

struct cache *registry_cache(struct registry *registry)
{
    return registry->cache;
}

/* ---- Reading --------------------------------------------------------------------------------- */

void registry_match_logins(const struct registry *registry, const struct reference *image,
                           struct text keyring, struct buffer *logins)
{
    if (keyring.len > 0 && !find_mirror(registry, text_of(image->host)))
        keyring_match(keyring, image->host, image->path, logins);
}

static void add_configured_logins(const struct repository *r, struct buffer *logins)
{
    struct registry *registry = r->registry;
    const struct docker_config *config = &registry->config;
    pthread_mutex_lock(&registry->config_lock);
    /* A Secret that is mounted as this file may be renewed. */
    if (file_has_changed(registry->options->config_path, registry->config_time) &&
        load_config(registry))
        inform("reloaded %s", registry->options->config_path);

    struct origin origin;
    const size_t before = logins->len;
    bool is_named =
        keyring_match(buffer_text(&config->keyring), r->mirror ? r->mirror->host : r->image->host,
                      r->image->path, logins) ||
        (url_origin(r->url, &origin) && registry_allows(registry, &origin));
    /* Some helpers give their token for any host, so a pod's author must not get to choose it. */
    if (logins->len == before && config->default_helper.len > 0 &&
        (is_named || !registry->options->is_guarded)) {
        buffer_append(logins, config->default_helper.data, config->default_helper.len);
        buffer_putc(logins, '\0');
    }
    pthread_mutex_unlock(&registry->config_lock);
}

/* Returns whether another login might do better. The first refusal is the one that is told. */
static bool try_login(struct repository *r, const char *login, struct image_answer *answer)
{
    struct image_answer attempt = { 0 };
    r->login = login;
    r->answer = &attempt;
    repository_read_platforms(r);
    repository_release(r);
    r->answer = NULL;

    bool is_refused = r->was_challenged &&
                      (attempt.outcome == IMAGE_DENIED || attempt.outcome == IMAGE_NOT_FOUND ||
                       attempt.outcome == IMAGE_NO_LOGIN);
    bool is_kept = !is_refused || answer->outcome == IMAGE_READ;
    buffer_free(is_kept ? &answer->text : &attempt.text);
    if (is_kept)
        *answer = attempt;
    return is_refused && r->login[0];
}

void registry_read(struct registry *registry, const struct reference *image, struct text logins,
                   struct image_answer *answer)
{
    const size_t failures = memory_failures();
    const struct mirror *mirror = find_mirror(registry, text_of(image->host));
    struct buffer url = { 0 }, all_logins = { 0 };
    if (mirror)
        buffer_printf(&url, "%s/%s/", mirror->api_root, image->path);
    else
        buffer_printf(&url, "https://%s%s/v2/%s/",
                      strcmp(image->host, DOCKER_HUB) == 0 ? "registry-1." : "", image->host,
                      image->path);
    struct repository repository = {
        .registry = registry,
        .image = image,
        .mirror = mirror,
        .url = buffer_string(&url),
        .deadline = clock_now() + MAX_IMAGE_SECONDS,
        .requests_left = MAX_REQUESTS_PER_IMAGE,
    };
    buffer_append(&all_logins, logins.data, logins.len);
    add_configured_logins(&repository, &all_logins);

    /* The terminator is the empty login, which comes last. */
    const char *login = buffer_string(&all_logins);
    while (try_login(&repository, login, answer))
        login = next_string(login);
    if (memory_failures() != failures)
        image_answer_fail(answer, IMAGE_OVER_LIMIT, "out of memory");
    buffer_free(&url);
    buffer_free(&all_logins);
}
