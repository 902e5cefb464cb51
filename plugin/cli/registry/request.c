/* One request to a registry or its token server, sent again while that may help. */
#include <stdlib.h>

#include "cli/registry/reason.h"
#include "cli/registry/repository.h"
#include "cli/util/clock.h"
#include "common/bounds.h"

/* ---- Time ------------------------------------------------------------------------------------ */

/* A command has nobody waiting behind it, so its time starts again whenever its lane moves. */
static bool has_time_until(struct repository *r, double moment)
{
    if (moment > r->deadline && !r->registry->options->is_multi_tenant) {
        const double answered_at = ticket_pace(&r->ticket).answered_at;
        if (answered_at > 0 && answered_at + MAX_IMAGE_SECONDS > r->deadline)
            r->deadline = answered_at + MAX_IMAGE_SECONDS;
    }
    return moment <= r->deadline;
}

bool repository_should_end(void *repository)
{
    struct repository *r = repository;
    return atomic_load(&r->registry->is_interrupted) || !has_time_until(r, clock_now());
}

/* ---- One try --------------------------------------------------------------------------------- */

/* Whoever wrote the pod or the manifest chose the host, unless the operator has named it. */
static enum address_scope allowed_scope(void *repository, const struct origin *origin)
{
    const struct registry *registry = ((struct repository *)repository)->registry;
    if (registry_allows(registry, origin))
        return SCOPE_LINK_LOCAL;
    return registry->options->is_multi_tenant ? SCOPE_PUBLIC : SCOPE_PRIVATE;
}

/* In the webhook, what bodies hold beyond the ordinary comes out of one pool, so memory is bounded
 * and endless bodies cannot starve ordinary ones. */
static size_t pooled_part(size_t len)
{
    return len > ORDINARY_REGISTRY_BODY ? len - ORDINARY_REGISTRY_BODY : 0;
}

static bool receive(void *repository, struct text piece)
{
    struct repository *r = repository;
    size_t before = pooled_part(r->body.len);
    if (!buffer_append(&r->body, piece.data, piece.len))
        return false;
    size_t more = pooled_part(r->body.len) - before;
    size_t pooled = atomic_fetch_add(&r->registry->pooled_bytes, more) + more;
    const bool is_pool_spent =
        r->registry->options->is_multi_tenant && more > 0 && pooled > MAX_POOLED_REGISTRY_BODIES;
    return r->body.len <= MAX_REGISTRY_BODY && !is_pool_spent;
}

void repository_drop_body(struct repository *r)
{
    atomic_fetch_sub(&r->registry->pooled_bytes, pooled_part(r->body.len));
    buffer_free(&r->body);
}

static bool is_distrusted(const struct http_response *response)
{
    return response->outcome == HTTP_UNTRUSTED || response->outcome == HTTP_BAD_AUTHORITY;
}

/* SSL_CERT_FILE is often a whole bundle, which libcurl would parse for each connection. So it is not
 * added to the other authorities, but has its turn when they fail. */
static void fetch_with_either_trust(struct repository *r, struct http_request request)
{
    struct registry *registry = r->registry;
    const struct http_tls trusts[] = {
        { registry->options->authority_path, .also_trusts_system = true },
        { getenv("SSL_CERT_FILE"), .authority_folder = getenv("SSL_CERT_DIR"),
          .also_trusts_system = true },
    };
    const bool first = atomic_load(&registry->trusts_environment_first);
    request.tls = trusts[first];
    http_fetch(registry->client, &request, &r->response);
    if (!is_distrusted(&r->response) || !(trusts[1].authority || trusts[1].authority_folder))
        return;

    request.tls = trusts[!first];
    http_fetch(registry->client, &request, &r->response);
    if (r->response.status != 0)
        atomic_store(&registry->trusts_environment_first, !first);
}

/* ---- Trying again ---------------------------------------------------------------------------- */

/* A time-out has cost too much already, and a refused connection seldom mends in a second. */
static bool may_mend(const struct http_response *response)
{
    const long status = response->status;
    return response->was_dropped || status == 408 || status == 429 || status == 500 ||
           status == 502 || status == 503 || status == 504;
}

/* Doubles with each try. The jitter keeps look-ups that failed together from returning together. */
static double backoff(int tries)
{
    const double first = 0.15, jitter = (double)(clock_timespec(clock_now()).tv_nsec % 997) / 997;
    return first * (1 << (tries - 1)) * (1 - jitter / 2);
}

/* The seconds to pause before another try, or 0 if there is to be none. */
static double plan_pause(struct repository *r, int tries, double paused)
{
    const struct http_response *response = &r->response;
    if (!may_mend(response) || response->retry_after > MAX_RETRY_AFTER_SECONDS)
        return 0;
    double pause = response->retry_after + backoff(response->retry_after > 0 ? 1 : tries);
    int most_tries = MAX_REGISTRY_TRIES;
    if (response->status == 429) {
        ticket_note_refusal(&r->ticket);
        const struct pace pace = ticket_pace(&r->ticket);
        /* A little under what the last request needed, to find out whether less will do. */
        const double expected = 0.9 * pace.paused - paused;
        pause = expected > pause ? expected : pause;
        most_tries = pace.is_futile ? MAX_REGISTRY_TRIES : MAX_THROTTLED_TRIES;
    }
    if (tries < most_tries && has_time_until(r, clock_now() + pause))
        return pause;
    if (response->status == 429)
        ticket_note_futility(&r->ticket);
    return 0;
}

static bool await_turn(struct repository *r, double pause)
{
    const double not_before = clock_now() + pause;
    while (!repository_should_end(r))
        if (ticket_await_turn(&r->ticket, not_before))
            return true;
    return false;
}

void repository_note_secret(struct repository *r, const char *login)
{
    if (repository_quotes_reasons(r))
        secrets_add(&r->secrets, login);
}

void repository_send(struct repository *r, struct http_request request)
{
    request.max_redirects = MAX_REGISTRY_REDIRECTS;
    request.silence_limit = MAX_REGISTRY_SILENCE_SECONDS;
    request.receive = receive;
    request.should_end = repository_should_end;
    request.allowed_scope = allowed_scope;
    request.context = r;
    r->requests_left--;
    r->was_head = request.is_head;
    http_response_release(&r->response);
    r->response.outcome = HTTP_ENDED;
    if (request.authorization)
        repository_note_secret(r, request.authorization);

    double pause = 0, paused = 0;
    for (int tries = 1; await_turn(r, pause); tries++) {
        repository_drop_body(r);
        fetch_with_either_trust(r, request);
        if (r->response.status != 0)
            repository_note_response(r);
        if (r->response.status != 0 && !may_mend(&r->response))
            ticket_note_answer(&r->ticket, paused);
        pause = plan_pause(r, tries, paused);
        if (pause == 0)
            break;
        paused += pause;
    }
}
