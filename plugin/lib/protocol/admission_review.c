#include "lib/protocol/admission_review.h"

#define API_VERSION "admission.k8s.io/v1"

static void read_request(struct admission_request *request, struct scanner *s)
{
    struct span kind = { 0 };
    struct text key;
    *request = (struct admission_request){ 0 };
    for (scan_object(s); scan_member(s, &key);) {
        if (text_is(key, "uid"))
            request->uid = scan_span(s);
        else if (text_is(key, "kind"))
            kind = scan_span(s);
        else if (text_is(key, "subResource"))
            request->sub_resource = scan_string(s);
        else if (text_is(key, "operation"))
            request->operation = scan_string(s);
        else if (text_is(key, "namespace"))
            request->namespace = scan_span(s);
        else if (text_is(key, "object"))
            request->object = scan_span(s);
        else if (text_is(key, "oldObject"))
            request->old_object = scan_span(s);
        else if (text_is(key, "options"))
            request->options = scan_span(s);
        else
            scan_skip(s);
    }
    request->group = span_member_string(s->source, kind, "group");
    request->kind = span_member_string(s->source, kind, "kind");
}

void admission_request_read(struct admission_request *request, struct source *source)
{
    struct span kind = { 0 }, version = { 0 };
    struct scanner s;
    struct text key;
    *request = (struct admission_request){ 0 };
    scan_start(&s, source);
    for (scan_object(&s); scan_member(&s, &key);) {
        if (text_is(key, "request"))
            read_request(request, &s);
        else if (text_is(key, "kind"))
            kind = scan_span(&s);
        else if (text_is(key, "apiVersion"))
            version = scan_span(&s);
        else
            scan_skip(&s);
    }
    scan_finish(&s);

    if (kind.data && !text_is(span_string(source, kind), "AdmissionReview"))
        source_fail_kind(source, kind, "an AdmissionReview");
    if (version.data && !text_is(span_string(source, version), API_VERSION))
        source_fail_kind(source, version, API_VERSION);
    if (span_string(source, request->uid).len == 0)
        source_fail(source, source->json.data, OSFILTER_ERROR_FIELD,
                    "expected an AdmissionReview, but there is no request.uid");
}

static void put_quartet(char out[4], const unsigned char in[3])
{
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

    const unsigned group = (unsigned)in[0] << 16 | (unsigned)in[1] << 8 | in[2];
    out[0] = digits[group >> 18];
    out[1] = digits[group >> 12 & 63];
    out[2] = digits[group >> 6 & 63];
    out[3] = digits[group & 63];
}

static void put_base64(struct buffer *out, struct text bytes)
{
    const size_t groups = bytes.len / 3, rest = bytes.len % 3;
    if (!buffer_reserve(out, 4 * groups + 4))
        return;
    char *digits = out->data + out->len;
    for (size_t i = 0; i < groups; i++)
        put_quartet(digits + 4 * i, (const unsigned char *)bytes.data + 3 * i);
    out->len += 4 * groups;
    if (rest == 0)
        return;
    unsigned char last[3] = { 0 };
    put_quartet(digits + 4 * groups, memcpy(last, bytes.data + 3 * groups, rest));
    out->len += 1 + rest;
    buffer_append(out, "==", 3 - rest);
}

void admission_response_write(const struct admission_request *request,
                              struct admission_response response, struct buffer *out)
{
    buffer_puts(out, "{\"apiVersion\":\"" API_VERSION "\",\"kind\":\"AdmissionReview\","
                     "\"response\":{\"uid\":");
    buffer_append(out, request->uid.data, request->uid.len);
    if (response.is_denied) {
        buffer_puts(out, ",\"allowed\":false,\"status\":{\"code\":403,\"message\":");
        buffer_put_quoted(out, response.message);
        buffer_puts(out, "}}}");
        return;
    }

    buffer_puts(out, ",\"allowed\":true");
    if (response.message.len > 0) {
        buffer_puts(out, ",\"warnings\":[");
        buffer_put_quoted(out, response.message);
        buffer_putc(out, ']');
    }
    if (response.patch.len > 0) {
        buffer_puts(out, ",\"patchType\":\"JSONPatch\",\"patch\":\"");
        put_base64(out, response.patch);
        buffer_putc(out, '"');
    }
    buffer_puts(out, "}}");
}
