/* Pull Secrets, Docker's config and kubeconfigs: whatever they give is safe in a header. */
#include "cli/kube/access.h"
#include "cli/registry/keyring.h"
#include "cli/util/base64.h"
#include "fuzz/input_file.h"

static void require_safe_logins(const struct buffer *keyring, bool is_from_secret)
{
    struct buffer logins = { 0 };
    keyring_match(buffer_text(keyring), "registry.test:5000", "team/app", &logins);
    keyring_match(buffer_text(keyring), "docker.io", "library/app", &logins);
    for (size_t at = 0; at < logins.len; at += strlen(logins.data + at) + 1) {
        const char *login = logins.data + at, *space = strchr(login, ' ');
        require(space && is_token(text_of(space + 1)));
        /* A tenant's Secret must never name a program to run. */
        require(!is_from_secret || text_starts_with(text_of(login), LOGIN_BASIC) ||
                strcmp(login, LOGIN_TOO_LARGE) == 0);
    }
    buffer_free(&logins);
}

static void read_as_secret(struct text bytes)
{
    struct buffer base64 = { 0 }, decoded = { 0 }, keyring = { 0 };
    base64_encode(bytes, &base64);
    require(base64_decode(buffer_text(&base64), &decoded));
    require(text_equal(buffer_text(&decoded), bytes));

    keyring_add_secret(&keyring, buffer_text(&base64), false);
    keyring_add_secret(&keyring, buffer_text(&base64), true);
    keyring_add_secret(&keyring, bytes, false);
    require_safe_logins(&keyring, true);
    buffer_free(&base64);
    buffer_free(&decoded);
    buffer_free(&keyring);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    read_as_secret((struct text){ (const char *)data, size });

    struct input input = input_write(data, size);
    struct docker_config config = { 0 };
    if (docker_config_load(&config, input.path))
        require_safe_logins(&config.keyring, false);
    docker_config_release(&config);

    struct access access = { 0 };
    if (access_from_kubeconfig(&access, input.path)) {
        const char *token = buffer_string(&access.token);
        require(strcspn(token, " \r\n") == access.token.len && access.server.len > 0);
    }
    access_release(&access);
    input_remove(&input);
    return 0;
}
