#include "cli/webhook/pull_secrets.h"

#include <stdlib.h>

#include "cli/kube/api.h"
#include "cli/registry/keyring.h"
#include "cli/server/metrics.h"
#include "cli/util/clock.h"
#include "cli/util/terminal.h"
#include "common/bounds.h"

enum {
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
    pthread_mutex_t lock;
    pthread_cond_t request_ended;
    unsigned requests_in_flight;
};

struct object_kind {
    const char *name;
    const char *resource;
    /* Appends what is kept of the object. Returns NULL, or else what is wrong with it. */
    const char *(*read)(struct source *source, struct span object, struct buffer *out);
};

struct object_fetch {
    struct pull_secrets *secrets;
    const char *namespace;
    double deadline;
    struct buffer *problem;

    const struct object_kind *kind;
    struct buffer path;
    struct buffer body;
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

static bool receive(void *context, struct text piece)
{
    struct object_fetch *fetch = context;
    return buffer_append(&fetch->body, piece.data, piece.len) && fetch->body.len <= MAX_PULL_SECRET;
}

static bool is_late(void *context)
{
    const struct object_fetch *fetch = context;
    return clock_now() > fetch->deadline;
}

static struct api_result get_in_turn(struct object_fetch *fetch, struct buffer *failure)
{
    struct pull_secrets *secrets = fetch->secrets;
    bool is_in_time = !is_late(fetch);
    pthread_mutex_lock(&secrets->lock);
    while (is_in_time && secrets->requests_in_flight >= MAX_PULL_SECRET_REQUESTS)
        is_in_time = clock_wait(&secrets->request_ended, &secrets->lock, fetch->deadline);
    secrets->requests_in_flight += is_in_time;
    pthread_mutex_unlock(&secrets->lock);
    if (!is_in_time)
        return (struct api_result){ HTTP_ENDED };

    const struct http_request request = {
        .silence_limit = MAX_REQUEST_SECONDS,
        .receive = receive,
        .should_end = is_late,
        .context = fetch,
    };
    struct api_result result =
        api_get(&secrets->api, buffer_string(&fetch->path), request, failure);
    pthread_mutex_lock(&secrets->lock);
    secrets->requests_in_flight--;
    pthread_cond_broadcast(&secrets->request_ended);
    pthread_mutex_unlock(&secrets->lock);
    return result;
}

static const char *read_body(struct object_fetch *fetch, struct buffer *out)
{
    struct source source;
    source_open(&source, buffer_text(&fetch->body).data, fetch->body.len);
    const char *fault = fetch->kind->read(&source, span_of_source(&source), out);
    return source_close(&source, NULL) == OSFILTER_OK ? fault : "cannot be read";
}

static double fetch_object(void *context, struct buffer *out)
{
    struct object_fetch *fetch = context;
    struct buffer failure = { 0 };
    const struct api_result result = get_in_turn(fetch, &failure);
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
        complain("cannot get %s: %s", buffer_string(&fetch->path), buffer_string(&failure));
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

/* Any other could lead the request to another path. */
static bool is_object_name(const char *name)
{
    size_t len = strspn(name, "abcdefghijklmnopqrstuvwxyz0123456789.-");
    return ascii_is_alnum(name[0]) && !name[len] && len <= 253;
}

static void append_contents(struct object_fetch *fetch, const struct object_kind *kind,
                            const char *name, struct buffer *out)
{
    struct buffer value = { 0 };
    const char *fault = NULL;
    fetch->kind = kind;
    buffer_printf(&fetch->path, "/api/v1/namespaces/%s/%s/%s", fetch->namespace, kind->resource,
                  name);
    if (!is_object_name(fetch->namespace) || !is_object_name(name))
        fault = "has an invalid name";
    else if (!buffer_string(&fetch->path)[0] ||
             !cache_get_or_make(fetch->secrets->cache, buffer_text(&fetch->path), fetch->deadline,
                                fetch_object, fetch, &value))
        fault = "was not read in time";
    else if (value.data[0] == HAS_PROBLEM)
        fault = buffer_string(&value) + 1;
    else
        buffer_append(out, value.data + 1, value.len - 1);

    if (fault && fetch->problem->len == 0)
        buffer_printf(fetch->problem, "the %s %.*s %s", kind->name,
                      TEXT_ARGS(text_clip(text_of(name), 64)), fault);
    buffer_free(&fetch->path);
    buffer_free(&value);
}

void pull_secrets_read(struct pull_secrets *secrets, const struct plugin *lib,
                       const osfilter_reply *reply, double deadline, struct buffer *keyring,
                       struct buffer *problem)
{
    struct object_fetch fetch = { secrets, lib->reply_namespace(reply), deadline, problem };
    struct buffer names = { 0 };
    const char *name, *account = lib->reply_service_account(reply);
    for (size_t i = 0; (name = lib->reply_pull_secret(reply, i, NULL)); i++)
        buffer_append(&names, name, strlen(name) + 1);
    if (account[0])
        append_contents(&fetch, &account_kind, account, &names);

    const struct text list = buffer_text(&names);
    size_t count = 0;
    for (name = list.data; !names.failed && name < list.data + list.len; name = next_string(name)) {
        if (++count > MAX_PULL_SECRETS_PER_POD)
            break;
        append_contents(&fetch, &secret_kind, name, keyring);
    }
    if (count > MAX_PULL_SECRETS_PER_POD && problem->len == 0)
        buffer_printf(problem, "only the first %d pull Secrets are used", MAX_PULL_SECRETS_PER_POD);
    buffer_free(&names);
}

struct pull_secrets *pull_secrets_open(const char *kubeconfig, struct cache *cache)
{
    struct pull_secrets *secrets = malloc(sizeof *secrets);
    if (!secrets) {
        complain("out of memory");
        return NULL;
    }
    *secrets = (struct pull_secrets){ .cache = cache, .lock = PTHREAD_MUTEX_INITIALIZER };
    clock_condition_init(&secrets->request_ended);
    counter_add(&reads_total, LABELS("failed"), 0);
    if (api_open(&secrets->api, kubeconfig))
        return secrets;
    pull_secrets_close(secrets);
    return NULL;
}

void pull_secrets_close(struct pull_secrets *secrets)
{
    if (!secrets)
        return;
    api_close(&secrets->api);
    pthread_cond_destroy(&secrets->request_ended);
    free(secrets);
}

void pull_secrets_write_metrics(struct buffer *out)
{
    counter_write(&reads_total, out);
}
