#include "cli/registry/challenge.h"

static bool is_one_of(char c, const char *set)
{
    return c && strchr(set, c);
}

static struct text take(struct text *rest, size_t len)
{
    const struct text taken = { rest->data, len };
    *rest = (struct text){ rest->data + len, rest->len - len };
    return taken;
}

static void skip(struct text *rest, const char *set)
{
    while (rest->len > 0 && is_one_of(rest->data[0], set))
        take(rest, 1);
}

static struct text take_until(struct text *rest, const char *set)
{
    size_t len = 0;
    while (len < rest->len && !is_one_of(rest->data[len], set))
        len++;
    return take(rest, len);
}

static bool take_if(struct text *rest, char c)
{
    bool is_next = rest->len > 0 && rest->data[0] == c;
    take(rest, is_next);
    return is_next;
}

static void take_value(struct text *rest, struct buffer *out)
{
    out->len = 0;
    if (!take_if(rest, '"')) {
        const struct text word = take_until(rest, ", \t");
        buffer_append(out, word.data, word.len);
        return;
    }
    while (rest->len > 0 && !take_if(rest, '"')) {
        if (rest->len > 1)
            take_if(rest, '\\');
        buffer_putc(out, take(rest, 1).data[0]);
    }
}

static struct buffer *parameter_named(struct challenge *challenge, struct text name)
{
    return text_equal_any_case(name, text_of("realm"))     ? &challenge->realm
           : text_equal_any_case(name, text_of("service")) ? &challenge->service
           : text_equal_any_case(name, text_of("scope"))   ? &challenge->scope
                                                           : NULL;
}

struct challenge challenge_parse(struct text header)
{
    struct challenge challenge = { CHALLENGE_NONE };
    struct buffer ignored = { 0 };
    for (skip(&header, ", \t"); header.len > 0; skip(&header, ", \t")) {
        const struct text word = take_until(&header, "=, \t");
        bool is_in_bearer = challenge.scheme == CHALLENGE_BEARER;
        skip(&header, " \t");
        if (take_if(&header, '=')) {
            struct buffer *parameter = is_in_bearer ? parameter_named(&challenge, word) : NULL;
            skip(&header, " \t");
            take_value(&header, parameter ? parameter : &ignored);
        } else if (is_in_bearer) {
            break;
        } else if (text_equal_any_case(word, text_of("Bearer"))) {
            challenge.scheme = CHALLENGE_BEARER;
        } else if (text_equal_any_case(word, text_of("Basic"))) {
            challenge.scheme = CHALLENGE_BASIC;
        }
    }
    buffer_free(&ignored);
    return challenge;
}

void challenge_release(struct challenge *challenge)
{
    buffer_free(&challenge->realm);
    buffer_free(&challenge->service);
    buffer_free(&challenge->scope);
}
