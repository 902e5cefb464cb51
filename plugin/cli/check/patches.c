#include "cli/check/patches.h"

#include "cli/check/pod_parts.h"
#include "cli/input/workload.h"

struct patch {
    struct pooled folder;
    struct pooled kind; /* empty for any */
    struct pooled name; /* the same */
    bool selects_os;
    osfilter_systems agrees_with; /* the pins that it would not be at odds with */
};

struct reading {
    struct inventory *inventory;
    const struct patch_entry *entry;
};

/* In a JSON pointer, ~1 stands for a slash and ~0 for a tilde. */
static void put_key(struct buffer *out, struct text escaped)
{
    struct buffer key = { 0 };
    for (size_t i = 0; i < escaped.len; i++) {
        char c = escaped.data[i];
        if (c == '~' && i + 1 < escaped.len) {
            i++;
            c = escaped.data[i] == '1' ? '/' : '~';
        }
        buffer_putc(&key, c);
    }
    buffer_put_quoted(out, buffer_text(&key));
    buffer_free(&key);
}

/* Writes a pod that has nothing but what a JSON patch's operation sets in it. */
static void put_operation_as_pod(struct buffer *out, struct text path, struct span value)
{
    const char *end = path.data + path.len;
    const char *template = memmem(path.data, path.len, "/template/", strlen("/template/"));
    struct buffer closers = { 0 };
    for (const char *at = template ? template + strlen("/template") : path.data; at < end;) {
        const char *start = ++at;
        while (at < end && *at != '/')
            at++;
        bool is_index = start < at && (*start == '-' || ascii_is_digit(*start));
        buffer_putc(out, is_index ? '[' : '{');
        buffer_putc(&closers, is_index ? ']' : '}');
        if (!is_index) {
            put_key(out, (struct text){ start, (size_t)(at - start) });
            buffer_putc(out, ':');
        }
    }
    buffer_append(out, value.data, value.len);
    while (closers.len > 0)
        buffer_putc(out, closers.data[--closers.len]);
    buffer_free(&closers);
}

static void put_as_pod(struct buffer *out, const struct object *object)
{
    struct span pod = workload_pod(object);
    struct span value = member_if_object(object->source, object->whole, "value");
    struct text path =
        span_string(object->source, member_if_object(object->source, object->whole, "path"));
    if (pod.data)
        buffer_append(out, pod.data, pod.len);
    else if (value.data && path.len > 0)
        put_operation_as_pod(out, path, value);
}

/* Such a patch overrides the label that --fix writes. */
static bool sets_os_selector(struct text pod)
{
    struct source source;
    source_open(&source, pod.data, pod.len);
    struct span spec = span_member(&source, span_of_source(&source), "spec");
    bool result = span_member(&source, span_member(&source, spec, "nodeSelector"), OS_LABEL).data;
    source_close(&source, NULL);
    return result;
}

static osfilter_systems agreeable_pins(struct text pod, const osfilter_assessment *assessment)
{
    const osfilter_systems both = OSFILTER_LINUX | OSFILTER_WINDOWS;
    osfilter_systems runs_on = assessment->admitted & assessment->schedulable;
    return sets_os_selector(pod) ? both : runs_on == both ? assessment->guessed : runs_on;
}

/* A target's name may be a regular expression, which is taken to match anything. */
static struct text literal(struct text name)
{
    for (size_t i = 0; i < name.len; i++)
        if (!ascii_is_alnum(name.data[i]) && name.data[i] != '-' && name.data[i] != '.')
            return text_of("");
    return name;
}

static void record(const struct reading *r, const struct object *object, struct text pod)
{
    osfilter_assessment assessment;
    osfilter_error error;
    if (!assess_pod(r->inventory, pod, &assessment, &error))
        return;

    const struct patch_entry *entry = r->entry;
    struct text kind = object->kind;
    struct text name = span_member_string(object->source, object->metadata, "name");
    if (entry->target.data) {
        kind = literal(span_member_string(entry->source, entry->target, "kind"));
        name = literal(span_member_string(entry->source, entry->target, "name"));
    }
    struct patch patch = { .selects_os = assessment.selects_os,
                           .agrees_with = agreeable_pins(pod, &assessment) };
    patch.folder = pool_add(r->inventory, entry->folder);
    patch.kind = pool_add(r->inventory, kind);
    patch.name = pool_add(r->inventory, name);
    buffer_append(&r->inventory->kustomize_patches, &patch, sizeof patch);
}

static bool read_object(const struct object *object, void *context)
{
    struct buffer pod = { 0 };
    put_as_pod(&pod, object);
    if (pod.len > 0)
        record(context, object, buffer_text(&pod));
    buffer_free(&pod);
    source_recover(object->source);
    return true;
}

void patch_read(struct inventory *inventory, const struct patch_entry *entry, struct reader *reader)
{
    while (reader_next(reader))
        visit_objects(&reader->document, read_object, &(struct reading){ inventory, entry });
}

static bool matches(const struct inventory *inventory, struct pooled wanted, struct pooled found)
{
    return wanted.len == 0 ||
           text_equal(pooled_text(inventory, wanted), pooled_text(inventory, found));
}

static bool is_below(const struct input_file *file, struct text folder)
{
    return file->real_path && strncmp(file->real_path, folder.data, folder.len) == 0 &&
           file->real_path[folder.len] == '/';
}

static void match(const struct inventory *inventory, const struct patch *patch,
                  struct workload *workload)
{
    if (!matches(inventory, patch->name, workload->self.name) ||
        !matches(inventory, patch->kind, workload->self.kind))
        return;
    /* A base may be applied without its overlay, but no file without its own kustomization. */
    const struct input_file *file = workload->file->input;
    workload->is_placed_by_patch |= patch->selects_os && !file->is_named &&
                                    is_below(file, pooled_text(inventory, patch->folder));
    const osfilter_assessment *assessment = &workload->assessment;
    workload->is_doubted_by_patch |= strcmp(assessment->guess_cause, "default-os") == 0 &&
                                     !(patch->agrees_with & assessment->guessed);
}

void patches_match(struct inventory *inventory)
{
    const struct patch *patches = BUFFER_ITEMS(&inventory->kustomize_patches, struct patch);
    for (size_t p = 0; p < BUFFER_COUNT(&inventory->kustomize_patches, struct patch); p++) {
        /* Most change an image or a number, and say no more of the OS than an empty pod does. */
        if (!patches[p].selects_os && patches[p].agrees_with == inventory->options->default_os)
            continue;
        for (size_t i = 0; i < workload_count(inventory); i++)
            match(inventory, &patches[p], workload_at(inventory, i));
    }
}
