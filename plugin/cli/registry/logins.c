/* Where the operator's logins are found, and which logins an image gets. */
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "cli/registry/repository.h"
#include "cli/util/file_time.h"
#include "cli/util/terminal.h"

/* NULL if it is unset or empty. */
static const char *variable(const char *name)
{
    const char *value = getenv(name);
    return value && value[0] ? value : NULL;
}

static void tell_if_unused(bool is_loaded, const char *name)
{
    if (!is_loaded)
        inform("no login of %s is used", name);
}

static void load_if_present(struct docker_config *config, const char *start, const char *rest)
{
    if (!start)
        return;
    struct buffer path = { 0 };
    buffer_printf(&path, "%s%s", start, rest);
    if (access(buffer_string(&path), F_OK) == 0)
        tell_if_unused(docker_config_load(config, buffer_string(&path)), buffer_string(&path));
    buffer_free(&path);
}

static void load_podmans_configs(struct docker_config configs[2])
{
    char by_user[sizeof "/run/containers/4294967295"];
    snprintf(by_user, sizeof by_user, "/run/containers/%u", getuid());
    if (variable("XDG_RUNTIME_DIR"))
        load_if_present(&configs[0], variable("XDG_RUNTIME_DIR"), "/containers/auth.json");
    else
        load_if_present(&configs[0], by_user, "/auth.json");

    if (variable("XDG_CONFIG_HOME"))
        load_if_present(&configs[1], variable("XDG_CONFIG_HOME"), "/containers/auth.json");
    else
        load_if_present(&configs[1], variable("HOME"), "/.config/containers/auth.json");
}

/* As for Docker, a fault in one of these is told, and public images are still read. */
static void load_users_configs(struct docker_config configs[4])
{
    const char *json = variable("DOCKER_AUTH_CONFIG"), *label = "$DOCKER_AUTH_CONFIG";
    if (json)
        tell_if_unused(docker_config_parse(&configs[0], label, text_of(json)), label);

    if (variable("DOCKER_CONFIG"))
        load_if_present(&configs[1], variable("DOCKER_CONFIG"), "/config.json");
    else
        load_if_present(&configs[1], variable("HOME"), "/.docker/config.json");

    if (variable("REGISTRY_AUTH_FILE"))
        load_if_present(&configs[2], variable("REGISTRY_AUTH_FILE"), "");
    else
        load_podmans_configs(&configs[2]);
}

bool registry_load_config(struct registry *registry)
{
    const char *path = registry->options->config_path;
    if (!path && !registry->options->is_multi_tenant)
        load_users_configs(registry->configs);
    if (!path)
        return true;

    struct docker_config config = { 0 };
    registry->config_time = file_modified_at(path);
    if (!docker_config_load(&config, path))
        return false;
    if (config.keyring.len + config.default_helper.len == 0)
        inform("%s has no login under auths, credHelpers or credsStore", path);
    docker_config_release(&registry->configs[0]);
    registry->configs[0] = config;
    return true;
}

void registry_match_logins(const struct registry *registry, const struct reference *image,
                           struct text keyring, struct buffer *logins)
{
    if (keyring.len > 0 && !registry_find_mirror(registry, text_of(image->host)))
        keyring_match(keyring, image->host, image->path, logins);
}

static bool has_helper(struct buffer *logins)
{
    for (const char *login = buffer_string(logins); *login; login = next_string(login))
        if (text_starts_with(text_of(login), LOGIN_HELPER))
            return true;
    return false;
}

/* Some helpers give their token for any host, so the author of a pod or a manifest must not get to choose it. */
static bool may_ask_store(const struct repository *r, struct text keyring, bool has_empty_entry)
{
    struct origin origin;
    return has_empty_entry || keyring_names_host(keyring, repository_host(r)) ||
           (url_origin(r->url, &origin) && registry_allows(r->registry, &origin));
}

static void put_helper_advice(const struct docker_config *config, const char *host,
                              struct buffer *advice)
{
    const struct text login = buffer_text(&config->default_helper);
    buffer_printf(advice,
                  "; credsStore serves only the hosts under auths, so if you trust this one, add "
                  "\"credHelpers\": {\"%s\": \"%.*s\"} to %.*s",
                  docker_server_name(host), (int)(login.len - strlen(LOGIN_HELPER)),
                  login.data + strlen(LOGIN_HELPER), TEXT_ARGS(buffer_text(&config->source)));
}

/* As for Docker, the store comes before `auths`, and a host's own helper takes its place. */
static void add_logins_of(const struct docker_config *config, const struct repository *r,
                          struct buffer *logins, struct buffer *advice)
{
    const struct text keyring = buffer_text(&config->keyring);
    struct buffer matches = { 0 };
    const bool has_entry = keyring_match(keyring, repository_host(r), r->path, &matches);
    const bool has_store = config->default_helper.len > 0 && !has_helper(&matches);
    if (has_store && may_ask_store(r, keyring, has_entry && matches.len == 0)) {
        buffer_append(logins, config->default_helper.data, config->default_helper.len);
        buffer_putc(logins, '\0');
    } else if (has_store && advice->len == 0 && !r->registry->options->is_multi_tenant) {
        put_helper_advice(config, repository_host(r), advice);
    }
    buffer_append(logins, matches.data, matches.len);
    buffer_free(&matches);
}

void repository_add_configured_logins(const struct repository *r, struct buffer *logins,
                                      struct buffer *advice)
{
    struct registry *registry = r->registry;
    pthread_mutex_lock(&registry->config_lock);
    /* A Secret that is mounted as this file may be renewed. */
    if (file_has_changed(registry->options->config_path, registry->config_time) &&
        registry_load_config(registry))
        inform("reloaded %s", registry->options->config_path);
    for (size_t i = 0; i < COUNT_OF(registry->configs); i++)
        add_logins_of(&registry->configs[i], r, logins, advice);
    pthread_mutex_unlock(&registry->config_lock);
}
