/* Where the operator's logins are found, and which logins an image gets. */
#include <stdlib.h>
#include <unistd.h>

#include "cli/registry/repository.h"
#include "cli/util/file_time.h"
#include "cli/util/terminal.h"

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

bool registry_load_config(struct registry *registry)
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

void registry_match_logins(const struct registry *registry, const struct reference *image,
                           struct text keyring, struct buffer *logins)
{
    if (keyring.len > 0 && !registry_find_mirror(registry, text_of(image->host)))
        keyring_match(keyring, image->host, image->path, logins);
}

void repository_add_configured_logins(const struct repository *r, struct buffer *logins)
{
    struct registry *registry = r->registry;
    const struct docker_config *config = &registry->config;
    pthread_mutex_lock(&registry->config_lock);
    /* A Secret that is mounted as this file may be renewed. */
    if (file_has_changed(registry->options->config_path, registry->config_time) &&
        registry_load_config(registry))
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
