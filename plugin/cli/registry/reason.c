#include "cli/registry/reason.h"

#include "cli/input/objects.h"
#include "cli/registry/keyring.h"
#include "cli/util/base64.h"
#include "cli/util/terminal.h"
#include "common/bounds.h"

/* ---- Secrets --------------------------------------------------------------------------------- */

static void add_secret(struct buffer *secrets, struct text secret)
{
    if (secret.len > 0)
        buffer_printf(secrets, "%.*s%c", TEXT_ARGS(secret), '\0');
}

void secrets_add(struct buffer *secrets, const char *login)
{
    struct text secret = text_of(login);
    struct buffer pair = { 0 };
    text_take_part(&secret, " ");
    add_secret(secrets, secret);
    if (text_starts_with(text_of(login), LOGIN_BASIC) && base64_decode(secret, &pair)) {
        struct text password = buffer_text(&pair);
        const struct text user = text_take_part(&password, ":");
        /* Some registries take a token as the user. */
        add_secret(secrets, password.len > 0 ? password : user);
    }
    buffer_free(&pair);
}

/* Finds a secret that the server, or we, cut short. */
static bool has_piece_of(struct text text, struct text secret)
{
    const size_t piece = 8;
    for (size_t at = 0; at + piece <= text.len; at++)
        if (memmem(secret.data, secret.len, text.data + at, piece))
            return true;
    return false;
}

/* Finds a secret whatever escapes stand for its other characters. */
static bool has_letters_and_digits_of(struct text text, const char *secret)
{
    const char *at = text.data, *end = text.data + text.len;
    for (size_t len; at && *secret; secret += len > 0 ? len : 1) {
        for (len = 0; ascii_is_alnum(secret[len]); len++)
            continue;
        at = memmem(at, (size_t)(end - at), secret, len);
        at = at ? at + len : NULL;
    }
    return at != NULL;
}

static bool repeats_secret(struct text whole, struct text shown, struct text secrets)
{
    for (const char *secret = secrets.data; secret < secrets.data + secrets.len;
         secret = next_string(secret))
        if (has_piece_of(shown, text_of(secret)) || has_letters_and_digits_of(whole, secret))
            return true;
    return false;
}

/* ---- The reason ------------------------------------------------------------------------------ */

/* The distribution spec has a list of errors. Token servers and gateways have one, by many names. */
static struct text message_in_json(struct source *source)
{
    static const char *const keys[] = { "message", "details", "error_description", "error",
                                        "code" };

    struct scanner s;
    struct span error = span_of_source(source);
    const struct span errors = member_if_object(source, error, "errors");
    if (errors.data) {
        span_elements(&s, source, errors);
        span_next_element(&s, &error);
    }
    struct text message = text_of("");
    for (size_t i = 0; message.len == 0 && i < COUNT_OF(keys); i++)
        message = span_member_string(source, error, keys[i]);
    return message;
}

/* A firewall's page has a title, and an object store's error a message. */
static struct text message_in_markup(struct text body)
{
    static const char *const tags[] = { "<title>", "<TITLE>", "<Message>" };

    for (size_t i = 0; i < COUNT_OF(tags); i++) {
        const char *tag = memmem(body.data, body.len, tags[i], strlen(tags[i]));
        if (!tag)
            continue;
        struct text rest = { tag, (size_t)(body.data + body.len - tag) };
        text_take_part(&rest, ">");
        return text_take_part(&rest, "<");
    }
    return text_of("");
}

static void put_words(struct buffer *out, struct text text)
{
    while (text.len > 0) {
        const struct text word = text_take_part(&text, WHITE_SPACE);
        buffer_puts(out, out->len > 0 && word.len > 0 ? " " : "");
        buffer_append(out, word.data, word.len);
    }
}

void put_reason(struct buffer *out, struct text body, struct text secrets)
{
    struct buffer line = { 0 }, words = { 0 };
    struct source source;
    put_words(&line, body);
    body = buffer_text(&line);
    source_open(&source, body.data, body.len);
    put_words(&words, text_starts_with(body, "{")   ? message_in_json(&source)
                      : text_starts_with(body, "<") ? message_in_markup(body)
                                                    : body);
    source_close(&source, NULL);

    const struct text shown = text_clip(buffer_text(&words), MAX_REGISTRY_REASON);
    if (!repeats_secret(buffer_text(&words), shown, secrets)) {
        put_printable(out, shown);
        buffer_puts(out, shown.len < words.len ? "..." : "");
    }
    buffer_free(&line);
    buffer_free(&words);
}
