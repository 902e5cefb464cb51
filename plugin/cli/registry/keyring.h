/* Logins, and which of them belong to an image, as the kubelet decides that.
 *
 * A login is a string that starts with its kind. A list of logins is a buffer of them, each with
 * its terminator. A keyring is such a list with a pattern before each login, so two keyrings are
 * joined by appending. */
#ifndef CLI_REGISTRY_KEYRING_H
#define CLI_REGISTRY_KEYRING_H

#include "common/span.h"

#define LOGIN_BASIC "Basic "        /* and the base64 of USER:PASSWORD */
#define LOGIN_BEARER "Bearer "      /* and a token to send as it is */
#define LOGIN_REFRESH "Refresh "    /* and an identity token, to exchange for one */
#define LOGIN_HELPER "Helper "      /* and X, of docker-credential-X */
#define LOGIN_TOO_LARGE "Too large" /* stands in for one, so that the cause can be told */

static inline const char *next_string(const char *string)
{
    return string + strlen(string) + 1;
}

/* Appends a login, without its terminator. */
void login_put_basic(struct buffer *out, struct text user, struct text password);

/* span_pick() as Go reads JSON, and so Docker and the kubelet: a key may be in any case. */
void span_pick_any_case(struct source *source, struct span object, const struct pick *picks);

/* Whether it can go in a header. */
bool is_token(struct text text);

/* Adds the logins of a pull Secret's data, in base64: a .dockercfg if `is_legacy`, and otherwise a
 * .dockerconfigjson. Like the kubelet it takes passwords only, and nothing if there is a fault. */
bool keyring_add_secret(struct buffer *keyring, struct text base64, bool is_legacy);

/* Docker's config.json. Starts zeroed. */
struct docker_config {
    struct buffer keyring;
    struct buffer default_helper; /* credsStore */
    struct buffer source;         /* its path or its variable, for messages */
};

/* The name by which Docker's configuration and its helpers know a host. */
const char *docker_server_name(const char *host);

/* These complain on failure, without quoting what they read. */
bool docker_config_load(struct docker_config *config, const char *path);
bool docker_config_parse(struct docker_config *config, const char *label, struct text json);
void docker_config_release(struct docker_config *config);

/* Appends the logins for a repository, in the order to try them. Returns whether any pattern
 * matched, even one with no login. */
bool keyring_match(struct text keyring, const char *host, const char *path, struct buffer *logins);

/* Whether a pattern has this very host, with no wildcard. */
bool keyring_names_host(struct text keyring, const char *host);

#endif
