#include "cli/inventory/embedded.h"

struct template_search {
    struct scanner scanner;
    struct buffer path;
    void (*visit)(struct span, const char *, void *);
    void *context;
};

/* Below such a key stand parts of pods: what a policy or a test matches, or what is laid over another pod. */
static bool holds_fragments(struct text key)
{
    static const char *const words[] = { "patch",   "pattern", "overlay",
                                         "overrid", "schema",  "assert" };

    for (size_t i = 0; i < COUNT_OF(words); i++)
        if (text_contains_any_case(key, words[i]) && !text_contains_any_case(key, "dispatch"))
            return true;
    return false;
}

/* An operator's settings name its containers, and leave the image to it. */
static bool each_has_image(struct source *source, struct span containers)
{
    size_t count = 0;
    struct scanner s;
    struct span container;
    if (!containers.data || containers.data[0] != '[')
        return false;
    for (span_elements(&s, source, containers); span_next_element(&s, &container); count++) {
        struct span image = member_if_object(source, container, "image");
        if (image.len <= strlen("\"\"") || image.data[0] != '"' ||
            memchr(image.data, '*', image.len))
            return false;
    }
    return count > 0;
}

/* Consumes a value. Returns whether it is a pod's spec. */
/* NOLINTNEXTLINE(misc-no-recursion): bounded by MAX_DEPTH */
static bool search_value(struct template_search *search)
{
    struct scanner *s = &search->scanner;
    struct buffer *path = &search->path;
    size_t len = path->len;
    if (scan_peek(s) == '[') {
        size_t index = 0;
        for (scan_array(s); scan_element(s); path->len = len) {
            buffer_printf(path, "[%zu]", index++);
            search_value(search);
        }
        return false;
    }
    if (scan_peek(s) != '{') {
        scan_skip(s);
        return false;
    }

    const char *start = scan_position(s);
    bool is_pod_spec = false, is_template = false, is_other_kind = false;
    struct text key;
    for (scan_object(s); scan_member(s, &key); path->len = len) {
        if (text_is(key, "containers")) {
            is_pod_spec = each_has_image(s->source, scan_span(s));
        } else if (text_is(key, "kind") && scan_peek(s) == '"') {
            is_other_kind = !text_is(scan_string(s), "Pod");
        } else if (holds_fragments(key) || text_is(key, "metadata") || text_is(key, "status")) {
            scan_skip(s);
        } else {
            buffer_printf(path, "%s%.*s", len > 0 ? "." : "", TEXT_ARGS(key));
            is_template |= search_value(search) && text_is(key, "spec");
        }
    }
    /* In an object of another kind, such as a Prometheus, spec.containers are sidecars. */
    if (is_template && len > 0 && !is_other_kind) {
        buffer_putc(path, '.');
        search->visit(scan_span_since(s, start), buffer_string(path), search->context);
        path->len = len;
    }
    return is_pod_spec;
}

void visit_embedded_templates(const struct object *object,
                              void (*visit)(struct span template, const char *path, void *),
                              void *context)
{
    if (text_is(object->kind, "CustomResourceDefinition") ||
        text_is(object->kind, "ControllerRevision") ||
        !text_contains(span_json(object->whole), "\"containers\""))
        return;
    struct template_search search = { .visit = visit, .context = context };
    scan_start_at(&search.scanner, object->source, object->whole);
    search_value(&search);
    buffer_free(&search.path);
}
