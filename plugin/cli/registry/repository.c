#include "cli/registry/repository.h"

#include "cli/registry/manifest.h"
#include "cli/registry/reason.h"
#include "cli/util/clock.h"
#include "common/bounds.h"

/* ---- Failures -------------------------------------------------------------------------------- */

static bool fail_by_status(struct repository *r, const char *server)
{
    const long status = r->response.status;
    struct image_answer *answer = r->answer;
    struct buffer reason = { 0 };
    /* A 407 is a proxy's, and may repeat the proxy's own login. */
    if (repository_quotes_reasons(r) && status != 407 && !r->secrets.failed)
        put_reason(&reason, buffer_text(&r->response.refusal), buffer_text(&r->secrets));

    if (status == 404)
        image_answer_fail(answer, IMAGE_NOT_FOUND, "%s has no such image (status 404)", server);
    else if (status == 403 && reason.len > 0)
        image_answer_fail(answer, IMAGE_DENIED, "%s refused access (status 403)", server);
    else if (status == 401 || status == 403)
        image_answer_fail(answer, IMAGE_DENIED, "%s %s, or has no such image (status %ld)", server,
                          r->login[0] ? "refused the login" : "needs a login", status);
    else if (status == 429)
        image_answer_fail(answer, IMAGE_RATE_LIMITED, "%s has had too many requests (status 429)",
                          server);
    else
        image_answer_fail(answer, IMAGE_BAD_RESPONSE, "%s answered with status %ld", server,
                          status);
    if (reason.len > 0)
        buffer_printf(&answer->text, ": \"%.*s\"", TEXT_ARGS(reason));
    buffer_free(&reason);
    answer->status = status;
    if (answer->outcome >= IMAGE_FIRST_TEMPORARY)
        answer->retry_after = r->response.retry_after;
    return false;
}

static bool fail_by_deadline(struct repository *r, const char *server)
{
    if (r->ticket.lane)
        return image_answer_fail(r->answer, IMAGE_RATE_LIMITED,
                                 "%s has had too many requests (status 429), and took over %d s",
                                 server, MAX_IMAGE_SECONDS);
    return image_answer_fail(r->answer, IMAGE_UNREACHABLE, "%s took over %d s", server,
                             MAX_IMAGE_SECONDS);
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
            return fail_by_deadline(r, server);
        if (r->body.len > MAX_REGISTRY_BODY)
            return image_answer_fail(answer, IMAGE_BAD_RESPONSE,
                                     "%s sent a body over the limit of %d MiB", server,
                                     MAX_REGISTRY_BODY >> 20);
        return image_answer_fail(answer, IMAGE_BAD_RESPONSE,
                                 "%s sent a large body, and the %d MiB for those are in use",
                                 server, MAX_POOLED_REGISTRY_BODIES >> 20);
    case HTTP_CUT:
        return image_answer_fail(answer, IMAGE_BAD_RESPONSE, "the response of %s broke off: %s",
                                 server, cause);
    case HTTP_SILENT:
        return image_answer_fail(answer, IMAGE_UNREACHABLE,
                                 "%s sent nothing for %d s, which is the limit", at.host,
                                 MAX_REGISTRY_SILENCE_SECONDS);
    case HTTP_BAD_REDIRECT:
        return image_answer_fail(answer, IMAGE_BAD_RESPONSE, "%s cannot be followed: %s", server,
                                 r->response.detail);
    case HTTP_OUT_OF_SCOPE:
        return image_answer_fail(
            answer, IMAGE_PRIVATE_ADDRESS, "%s, port %s, has %s", at.host, at.port,
            r->registry->options->is_multi_tenant
                ? "a private address; see --allow-registry"
                : "a link-local address, which only a --registry-mirror may have");
    case HTTP_UNTRUSTED:
        return image_answer_fail(answer, IMAGE_UNREACHABLE,
                                 "the certificate of %s is not trusted; see --registry-ca",
                                 at.host);
    case HTTP_BAD_AUTHORITY:
        return image_answer_fail(answer, IMAGE_UNREACHABLE,
                                 "the certificate of %s is not trusted, and the file of "
                                 "SSL_CERT_FILE or --registry-ca cannot be read",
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
    bool is_there;
    double deadline;
    /* The deadline may move while another look-up, which waits for its turn, makes the value. */
    do {
        deadline = r->deadline;
        is_there = !key->failed &&
                   cache_get_or_make(r->registry->cache, buffer_text(key), deadline, make, r, out);
    } while (!is_there && r->answer->outcome == IMAGE_READ && !repository_should_end(r) &&
             r->deadline > deadline);
    buffer_free(key);
    if (!is_there && r->answer->outcome == IMAGE_READ)
        fail_by_deadline(r, "the registry");
    return is_there;
}

/* ---- Fetching -------------------------------------------------------------------------------- */

bool repository_fetch(struct repository *r, const char *kind, const char *name, bool is_head)
{
    if (r->requests_left == MAX_REQUESTS_PER_IMAGE && repository_recall_outage(r))
        return false;
    if (r->requests_left <= 0)
        return image_answer_fail(r->answer, IMAGE_BAD_RESPONSE, "it takes over %d requests to read",
                                 MAX_REQUESTS_PER_IMAGE);
    struct buffer url = { 0 };
    buffer_printf(&url, "%s%s/%s%s", r->url, kind, name,
                  r->mirror && !strchr(name, '?') ? "?" : "");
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
    ticket_leave(&r->ticket);
    repository_drop_body(r);
    buffer_free(&r->authorization);
    http_response_release(&r->response);
}
