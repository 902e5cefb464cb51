/* Answers a registry's 401: with the login itself, or with a token from the server that it names. */
#include <stdlib.h>

#include "cli/registry/challenge.h"
#include "cli/registry/credential_helper.h"
#include "cli/registry/repository.h"

enum {
    LOGIN_SECONDS = 300, /* for which a helper's login is kept, and a token at most */
};

static const char *after_prefix(const char *login, const char *prefix)
{
    return text_starts_with(text_of(login), prefix) ? login + strlen(prefix) : NULL;
}

static double run_helper(void *repository, struct buffer *login)
{
    struct repository *r = repository;
    const char *name = r->login + strlen(LOGIN_HELPER);
    const char *fault =
        credential_helper_get(name, repository_host(r), repository_should_end, r, login);
    if (fault)
        image_answer_fail(r->answer, IMAGE_NO_LOGIN, "docker-credential-%s %s", name, fault);
    return fault ? CACHE_FAILED : LOGIN_SECONDS;
}

/* A helper is run only now, once a login is known to be needed. */
static bool resolve_login(struct repository *r, struct buffer *login)
{
    if (!after_prefix(r->login, LOGIN_HELPER)) {
        buffer_puts(login, r->login);
        return true;
    }
    struct buffer key = { 0 };
    buffer_printf(&key, "helper %s %s", repository_host(r), r->login);
    if (!repository_get_or_make(r, &key, run_helper, login))
        return false;
    if (login->len == 0)
        r->login = "";
    return true;
}

static void put_token_parameters(const struct repository *r, const struct challenge *challenge,
                                 struct buffer *out)
{
    struct buffer scope = { 0 };
    buffer_printf(&scope, "repository:%s:pull", r->image->path);
    if (challenge->service.len > 0)
        url_put_parameter(out, "service", buffer_text(&challenge->service));
    /* Behind a mirror or a redirect, the repository may have another name. */
    url_put_parameter(out, "scope",
                      buffer_text(challenge->scope.len > 0 ? &challenge->scope : &scope));
    buffer_free(&scope);
}

static double read_token(struct repository *r, struct buffer *out)
{
    const double default_lifetime = 60, margin = 10;
    struct source source;
    struct span token_span, oauth_token, lifetime;
    source_open(&source, buffer_string(&r->body), r->body.len);
    span_pick(&source, span_of_source(&source),
              (struct pick[]){ { "token", &token_span },
                               { "access_token", &oauth_token },
                               { "expires_in", &lifetime },
                               { 0 } });
    struct text token = span_string(&source, token_span);
    if (token.len == 0)
        token = span_string(&source, oauth_token);
    bool is_usable = is_token(token);
    if (is_usable)
        buffer_printf(out, LOGIN_BEARER "%.*s", TEXT_ARGS(token));
    else
        image_answer_fail(r->answer, IMAGE_BAD_RESPONSE, "its token server sent no token");
    double seconds = (lifetime.data ? strtod(lifetime.data, NULL) : default_lifetime) - margin;
    source_close(&source, NULL);
    return !is_usable                ? CACHE_FAILED
           : seconds > LOGIN_SECONDS ? LOGIN_SECONDS
           : seconds > 0             ? seconds
                                     : 0;
}

static double fetch_token(struct repository *r, struct challenge *challenge, const char *login,
                          struct buffer *out)
{
    struct origin origin;
    struct buffer *url = &challenge->realm, form = { 0 };
    bool may_be_plain =
        r->mirror && !r->mirror->origin.is_https && !r->response.is_from_other_origin;
    if (!url_origin(buffer_string(url), &origin) || !(origin.is_https || may_be_plain)) {
        image_answer_fail(r->answer, IMAGE_BAD_RESPONSE, "its token server has no https:// URL");
        return CACHE_FAILED;
    }

    const char *refresh_token = after_prefix(login, LOGIN_REFRESH);
    if (refresh_token) {
        buffer_puts(&form, "grant_type=refresh_token&client_id=osfilter");
        url_put_parameter(&form, "refresh_token", text_of(refresh_token));
    } else if (!strchr(buffer_string(url), '?')) {
        buffer_putc(url, '?');
    }
    put_token_parameters(r, challenge, refresh_token ? &form : url);
    repository_send(r, (struct http_request){
                           .url = buffer_string(url),
                           .form = refresh_token ? buffer_string(&form) : NULL,
                           .authorization = refresh_token ? NULL : login,
                       });
    buffer_free(&form);

    if (r->response.outcome == HTTP_DONE)
        return read_token(r, out);
    repository_fail(r, "its token server");
    return CACHE_FAILED;
}

static double meet_challenge(void *repository, struct buffer *out)
{
    struct repository *r = repository;
    struct buffer header = { 0 }, resolved = { 0 };
    http_response_header(&r->response, "WWW-Authenticate", &header);
    struct challenge challenge = challenge_parse(buffer_text(&header));

    /* A host that the registry redirects to gets no login, nor names a server that does. */
    double seconds = CACHE_FAILED;
    if (r->response.is_from_other_origin || resolve_login(r, &resolved)) {
        const char *login = buffer_string(&resolved);
        if (after_prefix(login, challenge.scheme == CHALLENGE_BASIC ? LOGIN_BASIC : LOGIN_BEARER)) {
            buffer_puts(out, login);
            seconds = LOGIN_SECONDS;
        } else if (challenge.scheme == CHALLENGE_BEARER) {
            seconds = fetch_token(r, &challenge, login, out);
        } else {
            repository_fail(r, "the registry");
        }
    }
    challenge_release(&challenge);
    buffer_free(&header);
    buffer_free(&resolved);
    return seconds;
}

void repository_recall_authorization(struct repository *r)
{
    struct buffer key = { 0 };
    repository_put_key(r, "token", "", &key);
    r->was_challenged =
        !key.failed && cache_get(r->registry->cache, buffer_text(&key), &r->authorization);
    buffer_free(&key);
}

bool repository_authorize(struct repository *r, struct buffer *out)
{
    if (r->response.is_from_other_origin)
        return meet_challenge(r, out) >= 0;

    struct buffer key = { 0 };
    r->was_challenged = true;
    repository_put_key(r, "token", "", &key);
    if (r->authorization.len > 0) /* It was refused. */
        cache_put(r->registry->cache, buffer_text(&key), text_of(""), 0);
    return repository_get_or_make(r, &key, meet_challenge, &r->authorization) &&
           buffer_append(out, r->authorization.data, r->authorization.len);
}
