/* The hosts that the operator names: mirrors, and registries that may have a private address. */
#include <stdio.h>

#include "cli/registry/repository.h"
#include "cli/util/terminal.h"

const struct mirror *registry_find_mirror(const struct registry *registry, struct text host)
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
    if (registry_find_mirror(registry, mirror.registry))
        return complain("--registry-mirror %.*s is given twice", TEXT_ARGS(mirror.registry));

    const char *host = strstr(url, "://") + strlen("://"), *path = strchrnul(host, '/');
    const char *end = strchr(path, '\0'), *version = strstr(path, "/v2");
    while (end > path && end[-1] == '/')
        end--;
    bool is_api_root = version && (version[3] == '/' || version[3] == '\0');
    snprintf(mirror.host, sizeof mirror.host, "%.*s", (int)(path - host), host);
    snprintf(mirror.api_root, sizeof mirror.api_root, "%.*s%s", (int)(end - url), url,
             is_api_root ? "" : "/v2");
    mirror.project_at =
        is_api_root ? (size_t)(version - url) + strlen("/v2") : strlen(mirror.api_root);
    buffer_append(&registry->mirrors, &mirror, sizeof mirror);
    return true;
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

bool registry_read_hosts(struct registry *registry)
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
