/* Answers a registry's 401: with the login itself, or with a token from the server that it names. */
#include <stdlib.h>

#include "cli/registry/challenge.h"
#include "cli/registry/credential_helper.h"
#include "cli/registry/repository.h"
#include "cli/util/clock.h"
#include "cli/util/terminal.h"
#include "common/bounds.h"

#define HELPER_FAULT "Fault " /* and how it failed; is cached in place of a helper's login */

enum {
    LOGIN_SECONDS = 300, /* for which a helper's login is kept, and a token at most */
};

static const char *after_prefix(const char *login, const char *prefix)
{
    return text_starts_with(text_of(login), prefix) ? login + strlen(prefix) : NULL;
}

/* NULL unless the login is a helper's. */
static const char *helper_name(const struct repository *r)
{
    return after_prefix(r->login, LOGIN_HELPER);
}

/* What the helper said may hold a secret, so it goes to the user's own terminal alone. */
static void tell_of_failure_once(struct repository *r, const char *fault, struct text said)
{
    struct cache *cache = r->registry->cache;
    struct buffer key = { 0 }, told = { 0 };
    buffer_printf(&key, "helper failed %s %s", repository_host(r), r->login);
    if (!cache_get(cache, buffer_text(&key), &told)) {
        cache_put(cache, buffer_text(&key), text_of("told"), LOGIN_SECONDS);
        said.len = r->registry->options->is_multi_tenant ? 0 : said.len;
        complain("%s: docker-credential-%s %s%s%.*s", repository_host(r), helper_name(r), fault,
                 said.len > 0 ? ": " : "", TEXT_ARGS(said));
    }
    buffer_free(&key);
    buffer_free(&told);
}

static double run_helper(void *repository, struct buffer *login)
{
    struct repository *r = repository;
    struct buffer said = { 0 };
    const double start = clock_now();
    const char *fault = credential_helper_get(helper_name(r), repository_host(r),
                                              repository_should_end, r, login, &said);
    if (fault) {
        tell_of_failure_once(r, fault, buffer_text(&said));
        login->len = 0;
        buffer_printf(login, HELPER_FAULT "%s", fault);
    }
    buffer_free(&said);
    /* A failure is kept in proportion to its cost, or a helper that hangs would hold up each image. */
    return fault ? 3 * (clock_now() - start) : LOGIN_SECONDS;
}

/* A helper is run only now, once a login is known to be needed. One that has none passes its turn to
 * the next login, which saves asking the registry again. */
static bool resolve_login(struct repository *r, struct buffer *login)
{
    for (; helper_name(r); r->login = *r->later_logins++) {
        struct buffer key = { 0 };
        buffer_printf(&key, "helper %s %s", repository_host(r), r->login);
        if (!repository_get_or_make(r, &key, run_helper, login))
            return false;
        if (login->len > 0)
            break;
    }
    if (!helper_name(r))
        buffer_puts(login, r->login);

    const char *fault = after_prefix(buffer_string(login), HELPER_FAULT);
    if (fault)
        return image_answer_fail(r->answer, IMAGE_NO_LOGIN, "docker-credential-%s %s",
                                 helper_name(r), fault);
    if (text_is(buffer_text(login), LOGIN_TOO_LARGE))
        return image_answer_fail(r->answer, IMAGE_DENIED,
                                 "its login is too large to send: the limit is %d KiB for a "
                                 "password, and %d KiB for a token",
                                 MAX_PASSWORD >> 10, MAX_REGISTRY_TOKEN >> 10);
    return true;
}

/* A query has a parameter for each scope. OAuth's form has one for all, with spaces between. */
static void put_scopes(struct buffer *out, const char *scopes, bool is_form)
{
    while (*(scopes += strspn(scopes, " "))) {
        const struct text scope = { scopes, strcspn(scopes, is_form ? "" : " ") };
        url_put_parameter(out, "scope", scope);
        scopes += scope.len;
    }
}

static void put_token_parameters(const struct repository *r, struct challenge *challenge,
                                 bool is_form, struct buffer *out)
{
    if (challenge->service.len > 0)
        url_put_parameter(out, "service", buffer_text(&challenge->service));
    /* Behind a mirror or a redirect, the repository may have another name. */
    if (challenge->scope.len == 0)
        buffer_printf(&challenge->scope, "repository:%s:pull", r->path);
    put_scopes(out, buffer_string(&challenge->scope), is_form);
}

static double read_token(struct repository *r, struct buffer *out)
{
    const double default_lifetime = 60, margin = 10;
    struct source source;
    struct span token_span, oauth_token, lifetime;
    source_open(&source, buffer_string(&r->body), r->body.len);
    span_pick_any_case(&source, span_of_source(&source),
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
        image_answer_fail(r->answer, IMAGE_BAD_RESPONSE,
                          "its token server sent no token of one word and up to %d KiB",
                          MAX_REGISTRY_TOKEN >> 10);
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
    bool is_url = url_origin(buffer_string(url), &origin);
    if (!is_url || !(origin.is_https || may_be_plain)) {
        image_answer_fail(
            r->answer, IMAGE_BAD_RESPONSE, "its token server has no https:// URL: %s",
            is_url ? "the registry's realm is http://, and no login or token is sent in plain text"
                   : "the registry's realm is missing or invalid");
        return CACHE_FAILED;
    }

    const char *refresh_token = after_prefix(login, LOGIN_REFRESH);
    if (refresh_token) {
        repository_note_secret(r, login);
        buffer_puts(&form, "grant_type=refresh_token&client_id=osfilter");
        url_put_parameter(&form, "refresh_token", text_of(refresh_token));
    } else if (!strchr(buffer_string(url), '?')) {
        buffer_putc(url, '?');
    }
    put_token_parameters(r, challenge, refresh_token != NULL, refresh_token ? &form : url);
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
