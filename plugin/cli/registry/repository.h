/* Inside the registry client: requests to one repository, with one login. */
#ifndef CLI_REGISTRY_REPOSITORY_H
#define CLI_REGISTRY_REPOSITORY_H

#include <pthread.h>
#include <stdatomic.h>

#include "cli/http/client.h"
#include "cli/registry/cache.h"
#include "cli/registry/keyring.h"
#include "cli/registry/registry.h"
#include "cli/registry/throttle.h"

struct mirror {
    struct text registry; /* the host that it stands in for */
    struct origin origin;
    char host[256]; /* its own, as its URL has it */
    char api_root[512];
    size_t project_at; /* where in that its own part of a repository's name starts, after "/v2" */
};

struct registry {
    const struct registry_options *options;
    struct buffer mirrors; /* struct mirror */
    struct http_client *client;
    struct cache *cache;
    struct throttle *throttle;
    atomic_bool is_interrupted;
    atomic_bool trusts_environment_first; /* it was SSL_CERT_FILE that last served */
    atomic_size_t pooled_bytes;

    pthread_mutex_t config_lock;
    struct docker_config configs[4]; /* in the order to try them; --registry-config is the first */
    struct timespec config_time;
};

/* These take in the options, and complain if they cannot. */
bool registry_read_hosts(struct registry *registry);
bool registry_load_config(struct registry *registry);

const struct mirror *registry_find_mirror(const struct registry *registry, struct text host);

/* Whether the operator has named it, as a mirror or with --allow-registry. */
bool registry_allows(const struct registry *registry, const struct origin *origin);

struct repository {
    struct registry *registry;
    const struct reference *image;
    bool (*read)(struct repository *r); /* what is asked, with each login in turn */
    const struct mirror *mirror;        /* or NULL */
    const char *url;                    /* of the repository, ending with '/' */
    const char *path;  /* its name at that host, where a mirror may put a project first */
    const char *login; /* "" for none */
    const char *const *later_logins; /* those still to try, up to "" */
    double deadline;
    int requests_left;
    struct ticket ticket;

    struct image_answer *answer; /* every failure is put here */
    bool was_challenged;
    struct buffer authorization;
    struct buffer secrets;         /* all that were sent, as reason.h has them */
    bool was_head;                 /* the last request */
    struct http_response response; /* the last one */
    struct buffer body;
};

/* Appends the operator's or the user's own, in the order to try them. If a credsStore was kept from the
 * host, `advice` gets words for the end of a refusal. */
void repository_add_configured_logins(const struct repository *r, struct buffer *logins,
                                      struct buffer *advice);

/* The host that is asked, and whose logins apply. */
static inline const char *repository_host(const struct repository *r)
{
    return r->mirror ? r->mirror->host : r->image->host;
}

/* In the webhook, whoever chose the host would read its answers in a warning. */
static inline bool repository_quotes_reasons(const struct repository *r)
{
    return !r->registry->options->is_multi_tenant;
}

/* Keeps a login that is about to be sent out of every reason that is quoted. */
void repository_note_secret(struct repository *r, const char *login);

/* Leaves a 200 response in `response` and `body`. `kind` is "manifests", "blobs" or "tags". */
bool repository_fetch(struct repository *r, const char *kind, const char *name, bool is_head);
void repository_release(struct repository *r);

/* Sends a request, again after a fault that may pass, and judges nothing.
 * Of `request`, give the URL and what else is particular to it. */
void repository_send(struct repository *r, struct http_request request);

void repository_drop_body(struct repository *r);

/* Puts the last response's failure in the answer. `server` is "the registry" or such. */
bool repository_fail(struct repository *r, const char *server);

bool repository_should_end(void *repository);

/* Writes a cache key for what only this login may see. */
void repository_put_key(const struct repository *r, const char *kind, const char *name,
                        struct buffer *out);

/* cache_get_or_make(), with the repository as the context. Frees `key`. */
bool repository_get_or_make(struct repository *r, struct buffer *key,
                            double (*make)(void *repository, struct buffer *out),
                            struct buffer *out);

/* Takes up an earlier `authorization`, if one is still good. */
void repository_recall_authorization(struct repository *r);

/* Writes the Authorization that meets the challenge in the last response, and remembers it if
 * that came from the registry itself. */
bool repository_authorize(struct repository *r, struct buffer *out);

/* Keep what a look-up, which began at `start`, shows of its host. */
void repository_note_response(struct repository *r);
void repository_note_outcome(struct repository *r, double start, struct image_answer *answer);

/* True, with the failure in the answer, if a command has given the host up. */
bool repository_recall_outage(struct repository *r);

/* These fill the answer. The second gives it a tag as its text, or nothing if none is later. */
bool repository_read_platforms(struct repository *r);
bool repository_read_later_tag(struct repository *r);

#endif
