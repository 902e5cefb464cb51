#include "cli/registry/reference.h"

#include <stdio.h>

#include "cli/http/address.h"
#include "cli/http/url.h"

static bool has_only(struct text text, const char *allowed)
{
    for (size_t i = 0; i < text.len; i++)
        if (!text.data[i] || !strchr(allowed, text.data[i]))
            return false;
    return true;
}

/* Whether it is runs of letters and digits, joined by what `is_joint` accepts. */
static bool is_joined_words(struct text text, bool (*is_joint)(struct text))
{
    if (text.len == 0 || !ascii_is_alnum(text.data[0]) || !ascii_is_alnum(text.data[text.len - 1]))
        return false;
    for (size_t at = 0; at < text.len; at++) {
        struct text joint = { text.data + at, 0 };
        for (; !ascii_is_alnum(text.data[at]); at++)
            joint.len++;
        if (joint.len > 0 && !is_joint(joint))
            return false;
    }
    return true;
}

static bool is_host_joint(struct text joint)
{
    return text_is(joint, ".") || has_only(joint, "-");
}

static bool is_component_joint(struct text joint)
{
    return text_is(joint, "_") || text_is(joint, "__") || is_host_joint(joint);
}

static bool is_path_joint(struct text joint)
{
    return text_is(joint, "/") || is_component_joint(joint);
}

bool is_registry_host(struct text text)
{
    struct text host, port;
    struct in6_addr address;
    split_host_port(text, &host, &port);
    if (host.len == 0 || text.data[text.len - 1] == ':' || !has_only(port, "0123456789"))
        return false;
    if (text.data[0] == '[')
        return has_only(host, "0123456789abcdefABCDEF:") && address_parse(host, &address);
    /* containerd takes a host such as my_registry.local, and counts it as part of the path. */
    return is_joined_words(host, is_host_joint) ||
           (is_joined_words(text, is_component_joint) && !text_has_upper_case(text));
}

static bool is_tag(struct text tag)
{
    for (size_t i = 0; i < tag.len; i++) {
        char c = tag.data[i];
        if (!ascii_is_alnum(c) && c != '_' && (i == 0 || (c != '.' && c != '-')))
            return false;
    }
    return tag.len > 0;
}

const char *reference_parse(struct text name, struct reference *out)
{
    if (name.len == 0)
        return "it is empty";
    if (name.len == 64 && has_only(name, "0123456789abcdef"))
        return "64 hexadecimal digits are an image's ID, which no registry knows";
    if (memmem(name.data, name.len, "://", strlen("://")))
        return "it may not start with a scheme, such as https://";

    const struct image_name parts = image_name_split(name);
    const struct text path = parts.path, tag = parts.tag, digest = parts.digest;
    const struct text host = image_is_on_docker_hub(parts) ? text_of(DOCKER_HUB) : parts.host;
    bool is_official = text_is(host, DOCKER_HUB) && !memchr(path.data, '/', path.len);
    const char *prefix = is_official ? OFFICIAL_IMAGES : "";

    *out = (struct reference){ .tag = "latest" };
    if (host.len >= sizeof out->host || !is_registry_host(host))
        return "its registry is not HOST or HOST:PORT";
    if (!is_joined_words(path, is_path_joint))
        return "its repository must be letters and digits, joined by / . _ __ or -";
    if (text_has_upper_case(path))
        return "its repository must be in lower case";
    const size_t host_in_path = memchr(host.data, '_', host.len) ? host.len + 1 : 0;
    if (host_in_path + strlen(prefix) + path.len >= sizeof out->path)
        return "its repository is over 255 characters long";
    if (tag.data && (tag.len >= sizeof out->tag || !is_tag(tag)))
        return "its tag must be 1 to 128 letters, digits and _ . -, and not start with . or -";
    if (digest.data && !digest_parse(digest, &out->digest))
        return "its digest must be sha256:, sha384: or sha512:, and then the whole hash in "
               "lower-case hexadecimal";

    for (size_t i = 0; i < host.len; i++)
        out->host[i] = ascii_lower(host.data[i]);
    memcpy(stpcpy(out->path, prefix), path.data, path.len);
    if (tag.data || digest.data)
        snprintf(out->tag, sizeof out->tag, "%.*s", TEXT_ARGS(digest.data ? text_of("") : tag));
    return NULL;
}

bool reference_parse_both(struct text name, struct reference *out)
{
    const struct image_name parts = image_name_split(name);
    if (!parts.tag.data || !parts.digest.data || reference_parse(name, out))
        return false;
    snprintf(out->tag, sizeof out->tag, "%.*s", TEXT_ARGS(parts.tag));
    return true;
}

void reference_write(const struct reference *reference, struct buffer *out)
{
    buffer_puts(out, reference->host);
    buffer_putc(out, '/');
    buffer_puts(out, reference->path);
    buffer_putc(out, reference->tag[0] ? ':' : '@');
    buffer_puts(out, reference->tag[0] ? reference->tag : reference->digest.string);
}
