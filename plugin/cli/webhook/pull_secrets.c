#include "cli/webhook/pull_secrets.h"

#include <stdatomic.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#include "cli/kube/api.h"
#include "cli/registry/keyring.h"
#include "cli/server/metrics.h"
#include "cli/util/clock.h"
#include "cli/util/memory.h"
#include "cli/util/terminal.h"

enum {
    LONGEST_PATH = 600,
    OBJECT_SECONDS = 60,
    /* Short, since a Secret may be made just after its pod. */
    PROBLEM_SECONDS = 5,
    /* A cached value starts with one of these, and goes on with the contents or a description. */
    HAS_CONTENTS = '+',
    HAS_PROBLEM = '-',
};

struct pull_secrets {
    struct api api;
    struct cache *cache;
    struct fetches *fetches;
    atomic_bool is_interrupted;
};

struct object_kind {
    const char *name;
    const char *resource;
    /* Appends what is kept of the object. Returns NULL, or else what is wrong with it. */
    const char *(*read)(struct source *source, struct span object, struct buffer *out);
};

static struct metric reads_total =
    METRIC("osfilter_pull_secret_reads_total",
           "Requests to the API server for a pull Secret or a service account.", "outcome");

/* ---- The two kinds --------------------------------------------------------------------------- */

static const char *read_secret(struct source *source, struct span secret, struct buffer *keyring)
{
    const struct text type = span_member_string(source, secret, "type");
    bool is_legacy = text_is(type, "kubernetes.io/dockercfg");
    if (!is_legacy && !text_is(type, "kubernetes.io/dockerconfigjson"))
        return "is not of type kubernetes.io/dockerconfigjson";
    const struct text data = span_member_string(source, span_member(source, secret, "data"),
                                                is_legacy ? ".dockercfg" : ".dockerconfigjson");
    return keyring_add_secret(keyring, data, is_legacy) ? NULL
                                                        : "holds no valid Docker configuration";
}

static const char *read_account(struct source *source, struct span account, struct buffer *names)
{
    struct scanner s;
    struct span entry;
    for (span_elements(&s, source, span_member(source, account, "imagePullSecrets"));
         span_next_element(&s, &entry);) {
        const struct text name = span_member_string(source, entry, "name");
        buffer_printf(names, "%.*s", TEXT_ARGS(name));
        buffer_putc(names, '\0');
    }
    return NULL;
}

static const struct object_kind secret_kind = { "Secret", "secrets", read_secret };
static const struct object_kind account_kind = { "service account", "serviceaccounts",
                                                 read_account };

/* ---- Fetching -------------------------------------------------------------------------------- */

struct object_fetch {
    struct pull_secrets *secrets;
    const struct object_kind *kind;
    const char *path;
    double deadline;
    struct buffer body;
};

static bool receive(void *context, struct text piece)
{
    struct object_fetch *fetch = context;
    return buffer_append(&fetch->body, piece.data, piece.len) && fetch->body.len <= MAX_PULL_SECRET;
}

static bool should_end(void *context)
{
    const struct object_fetch *fetch = context;
    return atomic_load(&fetch->secrets->is_interrupted) || clock_now() > fetch->deadline;
}

static const char *read_body(struct object_fetch *fetch, struct buffer *out)
{
    struct source source;
    source_open(&source, buffer_text(&fetch->body).data, fetch->body.len);
    const char *fault = fetch->kind->read(&source, span_of_source(&source), out);
    return memory_note(source_close(&source, NULL)) == OSFILTER_OK ? fault : "cannot be read";
}

static double get_object(void *context, struct buffer *out)
{
    struct object_fetch *fetch = context;
    const struct http_request request = {
        .silence_limit = MAX_REQUEST_SECONDS,
        .receive = receive,
        .should_end = should_end,
        .context = fetch,
    };
    struct buffer failure = { 0 };
    const struct api_result result = api_get(&fetch->secrets->api, fetch->path, request, &failure);
    const char *fault = NULL, *outcome = "failed";
    buffer_putc(out, HAS_CONTENTS);
    if (result.outcome == HTTP_DONE) {
        fault = read_body(fetch, out);
        outcome = fault ? "invalid" : "read";
    } else if (fetch->body.len > MAX_PULL_SECRET) {
        fault = "is too large";
        outcome = "invalid";
    } else if (result.status == 404) {
        fault = "does not exist";
        outcome = "not-found";
    } else if (result.outcome != HTTP_ENDED) {
        /* The API server's own words are for the operator. */
        fault = "cannot be read by the webhook";
        complain("cannot get %s: %s", fetch->path, buffer_string(&failure));
    }
    counter_add(&reads_total, LABELS(outcome), 1);
    buffer_free(&fetch->body);
    buffer_free(&failure);
    if (!fault)
        return result.outcome == HTTP_DONE ? OBJECT_SECONDS : CACHE_FAILED;
    out->len = 0;
    buffer_printf(out, "%c%s", HAS_PROBLEM, fault);
    return PROBLEM_SECONDS;
}

/* The order's key is the object's path, and its name the resource. */
static void fetch_object(void *secrets, const struct fetch_order *order)
{
    struct object_fetch fetch = {
        .secrets = secrets,
        .kind = text_is(order->name, secret_kind.resource) ? &secret_kind : &account_kind,
        .path = order->key.data,
        .deadline = clock_now() + MAX_IMAGE_WAIT_SECONDS,
    };
    struct buffer value = { 0 };
    cache_get_or_make(fetch.secrets->cache, order->key, fetch.deadline, get_object, &fetch, &value);
    buffer_free(&value);
}

/* ---- A pod's logins -------------------------------------------------------------------------- */

/* Any other could lead the request to another path. */
static bool is_object_name(const char *name)
{
    size_t len = strspn(name, "abcdefghijklmnopqrstuvwxyz0123456789.-");
    return ascii_is_alnum(name[0]) && !name[len] && len <= 253;
}

struct gathering {
    struct pull_secrets *secrets;
    const char *namespace;
    struct waiter *waiter;
    struct pod_logins *logins;
};

/* Returns NULL, or else what is wrong, which may be in `value`. */
static const char *recall_or_request(const struct gathering *g, const struct object_kind *kind,
                                     const char *name, struct buffer *value)
{
    if (!is_object_name(g->namespace) || !is_object_name(name))
        return "has an invalid name";
    char path[LONGEST_PATH];
    snprintf(path, sizeof path, "/api/v1/namespaces/%s/%s/%s", g->namespace, kind->resource, name);
    if (cache_get_as_of(g->secrets->cache, text_of(path), g->waiter->posted->received_at, value))
        return value->data[0] == HAS_PROBLEM ? buffer_string(value) + 1 : NULL;

    const struct fetch_order order = { text_of(path), text_of(""), text_of(kind->resource) };
    fetches_request(g->secrets->fetches, &order, g->waiter,
                    &g->logins->tickets[g->logins->ticket_count++]);
    return g->waiter->is_dismissed ? "was not read, as too many reviews are waiting"
                                   : "was not read in time";
}

static void append_contents(const struct gathering *g, const struct object_kind *kind,
                            const char *name, struct buffer *out)
{
    struct buffer value = { 0 };
    const char *fault = recall_or_request(g, kind, name, &value);
    if (!fault)
        buffer_append(out, value.data + 1, value.len - 1);
    else if (g->logins->problem.len == 0)
        buffer_printf(&g->logins->problem, "the %s %.*s %s", kind->name,
                      TEXT_ARGS(text_clip(text_of(name), 64)), fault);
    buffer_free(&value);
}

void pull_secrets_gather(struct pull_secrets *secrets, const struct plugin *lib,
                         const osfilter_reply *reply, struct waiter *waiter,
                         struct pod_logins *logins)
{
    const struct gathering g = { secrets, lib->reply_namespace(reply), waiter, logins };
    struct buffer names = { 0 };
    const char *name, *account = lib->reply_service_account(reply);
    logins->problem.len = 0;
    for (size_t i = 0; (name = lib->reply_pull_secret(reply, i, NULL)); i++)
        buffer_append(&names, name, strlen(name) + 1);
    if (account[0])
        append_contents(&g, &account_kind, account, &names);

    const struct text list = buffer_text(&names);
    size_t count = 0;
    for (name = list.data; name < list.data + list.len; name = next_string(name)) {
        if (++count > MAX_PULL_SECRETS_PER_POD)
            break;
        append_contents(&g, &secret_kind, name, &logins->keyring);
    }
    if (count > MAX_PULL_SECRETS_PER_POD && logins->problem.len == 0)
        buffer_printf(&logins->problem, "only the first %d pull Secrets are used",
                      MAX_PULL_SECRETS_PER_POD);
    buffer_free(&names);
}

void pull_secrets_withdraw(struct pull_secrets *secrets, struct pod_logins *logins)
{
    while (logins->ticket_count > 0)
        fetches_withdraw(secrets->fetches, &logins->tickets[--logins->ticket_count]);
}

/* ---- The whole ------------------------------------------------------------------------------- */

struct pull_secrets *pull_secrets_open(const char *kubeconfig, struct cache *cache)
{
    const struct fetch_places places = { MAX_PULL_SECRET_REQUESTS, SIZE_MAX, SIZE_MAX };
    struct pull_secrets *secrets = malloc(sizeof *secrets);
    if (!secrets)
        return NULL;
    *secrets = (struct pull_secrets){ .cache = cache,
                                      .fetches = fetches_new(places, fetch_object, secrets) };
    counter_add(&reads_total, LABELS("failed"), 0);
    if (secrets->fetches && api_open(&secrets->api, kubeconfig))
        return secrets;
    pull_secrets_close(secrets);
    return NULL;
}

void pull_secrets_close(struct pull_secrets *secrets)
{
    if (!secrets)
        return;
    atomic_store(&secrets->is_interrupted, true);
    fetches_free(secrets->fetches);
    api_close(&secrets->api);
    free(secrets);
}

void pull_secrets_write_metrics(struct buffer *out)
{
    counter_write(&reads_total, out);
}
