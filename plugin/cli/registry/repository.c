#include "cli/registry/repository.h"

#include <poll.h>

#include "cli/registry/manifest.h"
#include "cli/util/clock.h"
#include "common/bounds.h"

/* ---- One request ----------------------------------------------------------------------------- */

bool repository_should_end(void *repository)
{
    const struct repository *r = repository;
    return atomic_load(&r->registry->is_interrupted) || clock_now() > r->deadline;
}

static bool may_be_private(void *repository, const struct origin *origin)
{
    const struct repository *r = repository;
    return registry_allows(r->registry, origin);
}

/* What bodies hold beyond the ordinary comes out of one pool, so memory is bounded and endless
 * bodies cannot starve ordinary ones. */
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
    return r->body.len <= MAX_REGISTRY_BODY && (more == 0 || pooled <= MAX_POOLED_REGISTRY_BODIES);
}

static void drop_body(struct repository *r)
{
    atomic_fetch_sub(&r->registry->pooled_bytes, pooled_part(r->body.len));
    buffer_free(&r->body);
}

/* Returns whether it paused, for a server that is busy and will soon not be. */
static bool pause_if_asked(struct repository *r)
{
    const double longest_pause = 10;
    const struct http_response *response = &r->response;
    bool is_asked =
        response->status == 429 || (response->status == 503 && response->retry_after > 0);
    double pause = response->retry_after > 0 ? response->retry_after : 1, end = clock_now() + pause;
    if (!is_asked || pause > longest_pause || end > r->deadline)
        return false;
    while (clock_now() < end && !repository_should_end(r))
        poll(NULL, 0, 20);
    return !repository_should_end(r);
}

void repository_send(struct repository *r, struct http_request request)
{
    enum {
        TRIES = 3
    };

    const struct registry_options *options = r->registry->options;
    request.tls = (struct http_tls){ options->authority_path, .also_trusts_system = true };
    request.max_redirects = MAX_REGISTRY_REDIRECTS;
    request.silence_limit = MAX_REGISTRY_SILENCE_SECONDS;
    request.receive = receive;
    request.should_end = repository_should_end;
    request.may_be_private = options->is_guarded ? may_be_private : NULL;
    request.context = r;
    int tries = 0;
    do {
        drop_body(r);
        r->requests_left--;
        http_fetch(r->registry->client, &request, &r->response);
    } while (++tries < TRIES && pause_if_asked(r));
}

/* ---- Failures -------------------------------------------------------------------------------- */

static bool fail_by_status(struct repository *r, const char *server)
{
    const long status = r->response.status;
    struct image_answer *answer = r->answer;
    if (status == 404)
        return image_answer_fail(answer, IMAGE_NOT_FOUND, "%s has no such image (status 404)",
                                 server);
    if (status == 401 || status == 403)
        return image_answer_fail(answer, IMAGE_DENIED, "%s %s, or has no such image (status %ld)",
                                 server, r->login[0] ? "refused the login" : "needs a login",
                                 status);
    if (status == 429)
        image_answer_fail(answer, IMAGE_RATE_LIMITED, "%s has had too many requests (status 429)",
                          server);
    else
        image_answer_fail(answer, IMAGE_BAD_RESPONSE, "%s answered with status %ld", server,
                          status);
    answer->retry_after = r->response.retry_after;
    return false;
}

bool repository_fail(struct repository *r, const char *server)
{
    struct image_answer *answer = r->answer;
    const char *cause = r->response.cause;
    struct origin at;
    url_origin(buffer_string(&r->response.url), &at);
    switch (r->response.outcome) {
    case HTTP_DONE:
    case HTTP_REFUSED:
        return fail_by_status(r, server);
    case HTTP_ENDED:
        if (repository_should_end(r))
            return image_answer_fail(answer, IMAGE_UNREACHABLE, "%s took over %d s", server,
                                     MAX_IMAGE_SECONDS);
        if (r->body.len > MAX_REGISTRY_BODY)
            return image_answer_fail(answer, IMAGE_BAD_RESPONSE,
                                     "%s sent a body over the limit of %d MiB", server,
                                     MAX_REGISTRY_BODY >> 20);
        return image_answer_fail(answer, IMAGE_BAD_RESPONSE,
                                 "%s sent a large body, and there was no memory left for it",
                                 server);
    case HTTP_CUT:
        return image_answer_fail(answer, IMAGE_BAD_RESPONSE, "the response of %s broke off: %s",
                                 server, cause);
    case HTTP_BAD_REDIRECT:
        return image_answer_fail(answer, IMAGE_BAD_RESPONSE, "%s cannot be followed: %s", server,
                                 cause);
    case HTTP_PRIVATE:
        return image_answer_fail(answer, IMAGE_PRIVATE_ADDRESS,
                                 "%s, port %s, has a private address; see --allow-registry",
                                 at.host, at.port);
    case HTTP_UNTRUSTED:
        return image_answer_fail(answer, IMAGE_UNREACHABLE,
                                 "the certificate of %s is not trusted; see --registry-ca",
                                 at.host);
    case HTTP_NO_TLS:
        return image_answer_fail(answer, IMAGE_UNREACHABLE,
                                 "TLS with %s failed; for plain HTTP, see --registry-mirror",
                                 at.host);
    case HTTP_UNREACHABLE:
        break;
    }
    return image_answer_fail(answer, IMAGE_UNREACHABLE, "cannot reach %s: %s", at.host, cause);
}

/* ---- The cache ------------------------------------------------------------------------------- */

void repository_put_key(const struct repository *r, const char *kind, const char *name,
                        struct buffer *out)
{
    const struct digest login = digest_of(text_of(r->login));
    buffer_printf(out, "%s %s %s %s %s", kind, r->image->host, r->url,
                  r->login[0] ? login.string : "", name);
}

bool repository_get_or_make(struct repository *r, struct buffer *key,
                            double (*make)(void *repository, struct buffer *out),
                            struct buffer *out)
{
    bool is_there = !key->failed && cache_get_or_make(r->registry->cache, buffer_text(key),
                                                      r->deadline, make, r, out);
    buffer_free(key);
    if (!is_there && r->answer->outcome == IMAGE_READ)
        image_answer_fail(r->answer, IMAGE_UNREACHABLE, "it took over %d s", MAX_IMAGE_SECONDS);
    return is_there;
}

/* ---- Fetching -------------------------------------------------------------------------------- */

bool repository_fetch(struct repository *r, const char *kind, const char *name, bool is_head)
{
    if (r->requests_left <= 0)
        return image_answer_fail(r->answer, IMAGE_BAD_RESPONSE, "it takes over %d requests to read",
                                 MAX_REQUESTS_PER_IMAGE);
    struct buffer url = { 0 };
    buffer_printf(&url, "%s%s/%s%s", r->url, kind, name, r->mirror ? "?" : "");
    if (r->mirror)
        url_put_parameter(&url, "ns", text_of(r->image->host));
    struct http_request request = {
        .url = buffer_string(&url),
        .is_head = is_head,
        .accept = OCI_INDEX ", " OCI_MANIFEST ", " DOCKER_LIST ", " DOCKER_MANIFEST ", */*",
        .authorization = buffer_string(&r->authorization),
    };
    repository_send(r, request);

    bool is_authorized = true;
    /* The registry may challenge, and then so may the server that it redirects to. */
    for (int met = 0;
         is_authorized && r->response.status == 401 && met <= r->response.is_from_other_origin;
         met++) {
        struct buffer authorization = { 0 };
        buffer_free(&url);
        buffer_puts(&url, buffer_string(&r->response.url));
        is_authorized = repository_authorize(r, &authorization);
        request.url = buffer_string(&url);
        request.authorization = buffer_string(&authorization);
        if (is_authorized)
            repository_send(r, request);
        buffer_free(&authorization);
    }
    buffer_free(&url);
    return is_authorized &&
           (r->response.outcome == HTTP_DONE || repository_fail(r, "the registry"));
}

void repository_release(struct repository *r)
{
    drop_body(r);
    buffer_free(&r->authorization);
    http_response_release(&r->response);
}
