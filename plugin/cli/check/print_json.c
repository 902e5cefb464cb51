/* -o json and -o sarif. Each item is written on a line of its own as soon as it is known: a tree of
 * the whole report would outweigh the inventory many times over. */
#include <inttypes.h>

#include "cli/check/print.h"
#include "cli/input/reader.h"
#include "cli/inventory/describe.h"
#include "cli/inventory/not_rendered.h"
#include "cli/inventory/placement.h"
#include "cli/util/terminal.h"
#include "cli/util/tree.h"

struct report {
    const struct inventory *inventory;
    const struct workload *workload;
    struct buffer out;
    struct buffer message;
    const struct manifest_file *named; /* the last that `file` was written for */
    struct buffer file;                /* as a JSON string */
    size_t items;
    bool in_notes;
    json_t *fingerprints; /* each, to how many results have had it */
};

static void start_item(struct report *r)
{
    print_part(&r->out);
    buffer_puts(&r->out, r->items++ > 0 ? ",\n" : "\n");
}

static void put_string(struct report *r, const char *lead, struct text text)
{
    tree_write_member(&r->out, lead, text);
}

/* Writes what `message` holds, and then the finding with the lines to add, and any advice. */
static void put_message(struct report *r, const char *lead, const struct finding *finding,
                        struct text advice)
{
    struct buffer *message = &r->message;
    buffer_append(message, finding->message.data, finding->message.len);
    put_selector_words(message, finding->lines);
    if (advice.len > 0)
        buffer_printf(message, "; %.*s", TEXT_ARGS(advice));
    put_string(r, lead, buffer_text(message));
    message->len = 0;
}

static bool finish(struct report *r)
{
    buffer_free(&r->message);
    buffer_free(&r->file);
    json_decref(r->fingerprints);
    return print_buffer(&r->out);
}

/* ---- JSON ------------------------------------------------------------------------------------ */

static void start_notes(struct report *r)
{
    if (!r->in_notes)
        buffer_puts(&r->out, "],\"notes\":[");
    r->in_notes = true;
}

static void put_platform_names(struct report *r, osfilter_platform_set set)
{
    const osfilter_platforms *list = r->workload->placement.assessment->platforms;
    for (; set; set &= set - 1) {
        struct text name;
        name.data =
            r->inventory->lib->platforms_name(list, (size_t)__builtin_ctzll(set), &name.len);
        buffer_put_separator(&r->out);
        buffer_put_quoted(&r->out, name);
    }
}

static void put_images(struct report *r)
{
    for (struct text list = pooled_text(r->inventory, r->workload->placement.images);
         list.len > 0;) {
        const struct listed_image image = take_listed_image(&list);
        put_listed_image(&r->out, &image);
    }
}

static void put_images_at_fault(struct report *r, const osfilter_finding *found)
{
    struct text list = pooled_text(r->inventory, r->workload->placement.images);
    for (size_t index = 0, next = 0; next < found->image_count; index++) {
        const struct listed_image image = take_listed_image(&list);
        if (index == found->images[next]) {
            put_image_mention(&r->out, &image);
            next++;
        }
    }
}

static void put_finding(const struct finding *finding, void *context)
{
    struct report *r = context;
    if (finding->rule == NO_RULE) {
        start_notes(r);
        buffer_put_separator(&r->out);
        put_message(r, "", finding, text_of(""));
        return;
    }
    buffer_put_separator(&r->out);
    put_string(r, "{\"rule\":", text_of(finding->rule->name));
    put_string(r, ",\"severity\":", text_of(severity_name(finding->is_error)));
    put_message(r, ",\"message\":", finding, text_of(""));
    buffer_puts(&r->out, ",\"platforms\":[");
    put_platform_names(r, finding->found ? finding->found->platforms : 0);
    buffer_puts(&r->out, "],\"images\":[");
    if (finding->found)
        put_images_at_fault(r, finding->found);
    buffer_puts(&r->out, "]}");
}

static void put_place(struct report *r, const struct manifest_file *file, size_t line)
{
    if (file != r->named) {
        r->named = file;
        r->file.len = 0;
        tree_write(&r->file, tree_string(text_of(file_label(file->input->path))));
    }
    buffer_printf(&r->out, "{\"file\":%.*s,\"line\":%zu", TEXT_ARGS(r->file), line);
}

static void put_built_from(struct report *r, const struct render *render)
{
    if (render)
        put_string(r, ",\"built_from\":", tree_text(render->name));
}

static void put_workload(struct report *r)
{
    static const char *const systems[] = {
        [0] = "",
        [OSFILTER_LINUX] = "\"linux\"",
        [OSFILTER_WINDOWS] = "\"windows\"",
        [OSFILTER_LINUX | OSFILTER_WINDOWS] = "\"linux\",\"windows\"",
    };

    const struct workload *workload = r->workload;
    start_item(r);
    put_place(r, workload->file, workload->line);
    put_built_from(r, workload->render);
    put_string(r, ",\"kind\":", pooled_text(r->inventory, workload->self.kind));
    put_string(r, ",\"namespace\":", pooled_text(r->inventory, workload->namespace));
    put_string(r, ",\"name\":", pooled_text(r->inventory, workload->self.name));
    if (embedded_path(r->inventory, workload).len > 0)
        put_string(r, ",\"path\":", embedded_path(r->inventory, workload));
    if (workload->origin.len > 0)
        put_string(r, ",\"helm_template\":", pooled_text(r->inventory, workload->origin));
    buffer_puts(&r->out, ",\"runs_on\":[");
    const osfilter_assessment *assessment = workload->placement.assessment;
    buffer_puts(
        &r->out,
        systems[systems_among(r->inventory, workload, assessment->fitting | assessment->doubtful)]);
    buffer_puts(&r->out, "],\"platforms\":[");
    put_platform_names(r, assessment->fitting);
    buffer_puts(&r->out, "],\"images\":[");
    put_images(r);
    buffer_puts(&r->out, "],\"findings\":[");
    r->in_notes = false;
    visit_findings(r->inventory, workload, put_finding, r);
    start_notes(r);
    buffer_puts(&r->out, "]}");
}

static void put_unrendered(const struct unrendered_finding *found, void *context)
{
    struct report *r = context;
    start_item(r);
    put_string(r, "{\"rule\":", text_of(not_rendered.name));
    put_string(r, ",\"severity\":", text_of(severity_name(true)));
    buffer_printf(&r->message, "%.*s: ", TEXT_ARGS(found->subject));
    put_message(r, ",\"message\":", &(struct finding){ .message = found->message }, found->command);
    buffer_puts(&r->out, ",\"places\":[");
    for (size_t i = 0; i < BUFFER_COUNT(found->all, void *); i++) {
        const struct unrendered *one = BUFFER_ITEMS(found->all, const struct unrendered *)[i];
        buffer_put_separator(&r->out);
        put_place(r, one->file, one->line);
        put_string(r, ",\"name\":", pooled_text(r->inventory, one->name));
        buffer_putc(&r->out, '}');
    }
    buffer_puts(&r->out, "]}");
}

bool print_check_json(const struct inventory *inventory)
{
    struct report r = { inventory };
    buffer_puts(&r.out, "{\"workloads\":[");
    for (size_t i = 0; i < workload_count(inventory); i++) {
        r.workload = workload_at(inventory, i);
        if (!r.workload->is_owned)
            put_workload(&r);
    }
    buffer_puts(&r.out, "\n],\"findings\":[");
    r.items = 0;
    visit_unrendered(inventory, put_unrendered, &r);

    struct skipped skipped[SKIPPED_KINDS];
    list_skipped(inventory, skipped);
    buffer_puts(&r.out, "\n],\"skipped\":{");
    for (size_t i = 0; i < SKIPPED_KINDS; i++) {
        buffer_put_separator(&r.out);
        buffer_printf(&r.out, "\"%s\":%zu", skipped[i].key, skipped[i].count);
    }
    buffer_puts(&r.out, "},\"other_kinds\":");
    tree_write(&r.out, json_incref(inventory->other_kinds));
    buffer_puts(&r.out, ",\"pod_making_kinds\":");
    tree_write(&r.out, json_incref(inventory->pod_makers));
    buffer_puts(&r.out, ",\"images\":");
    tree_write(&r.out, inventory->images ? image_batch_describe(inventory->images) : json_array());
    buffer_puts(&r.out, "}\n");
    return finish(&r);
}

/* ---- SARIF 2.1.0 ----------------------------------------------------------------------------- */

static void name_by_uri(struct buffer *out, const char *path)
{
    buffer_puts(out, path[0] == '/' ? "\"file://" : "\"");
    for (; *path; path++)
        if (ascii_is_alnum(*path) || strchr("/-._~", *path))
            buffer_putc(out, *path);
        else
            buffer_printf(out, "%%%02X", (unsigned char)*path);
    buffer_putc(out, '"');
}

/* A stream is no file of the repository, though Helm's name for a template may be one. */
static void name_file(struct report *r, const struct report_item *item)
{
    const struct input_file *input = item->file->input;
    struct buffer template = { 0 };
    if (item->workload && !input->real_path)
        buffer_printf(&template, "%.*s",
                      TEXT_ARGS(pooled_text(r->inventory, item->workload->origin)));
    const char *path = buffer_string(&template);
    r->file.len = 0;
    if (input->real_path && !text_starts_with(text_of(input->path), "/dev/fd/") &&
        strcmp(input->path, "/dev/stdin") != 0)
        name_by_uri(&r->file, input->path);
    else if (path[0] != '/' && !strstr(path, "..") && is_regular_file(path))
        name_by_uri(&r->file, path);
    buffer_free(&template);
}

/* FNV-1a. */
static uint64_t hash_more(uint64_t hash, struct text text)
{
    for (size_t i = 0; i <= text.len; i++)
        hash = (hash ^ (i < text.len ? (unsigned char)text.data[i] : 0)) * 0x100000001B3;
    return hash;
}

/* Of the file, the workload's name and the rule, so that an alert outlasts edits that move it. */
static void put_fingerprint(struct report *r, const struct report_item *item)
{
    uint64_t hash = hash_more(0xCBF29CE484222325, buffer_text(&r->file));
    hash = hash_more(hash_more(hash, item->workload ? item->subject : item->finding->message),
                     text_of(item->finding->rule->name));
    char key[sizeof "0123456789abcdef"];
    snprintf(key, sizeof key, "%016" PRIx64, hash);
    long long count = json_integer_value(json_object_get(r->fingerprints, key)) + 1;
    json_object_set_new(r->fingerprints, key, json_integer(count));
    buffer_printf(&r->out, ",\"partialFingerprints\":{\"primaryLocationLineHash\":\"%s:%lld\"}",
                  key, count);
}

/* Ends a result or a notification. */
static void put_message_and_place(struct report *r, const struct report_item *item)
{
    put_item_name(&r->message, item);
    buffer_puts(&r->message, ": ");
    put_message(r, ",\"message\":{\"text\":", item->finding, item->advice);
    if (r->file.len == 0) {
        buffer_puts(&r->out, "}}");
        return;
    }
    buffer_puts(&r->out, "},\"locations\":[{\"physicalLocation\":{\"artifactLocation\":{\"uri\":");
    buffer_append(&r->out, r->file.data, r->file.len);
    /* The whole line, with its end. */
    const size_t line = item->file->input->real_path ? item->line : 1;
    buffer_printf(
        &r->out,
        "},\"region\":{\"startLine\":%zu,\"startColumn\":1,\"endLine\":%zu,\"endColumn\":1}}}]}",
        line, line + 1);
}

static void put_result(const struct report_item *item, void *context)
{
    struct report *r = context;
    const struct finding *finding = item->finding;
    if (finding->rule == NO_RULE)
        return;
    start_item(r);
    name_file(r, item);
    put_string(r, "{\"ruleId\":", text_of(finding->rule->name));
    put_string(r, ",\"level\":", text_of(severity_name(finding->is_error)));
    put_fingerprint(r, item);
    put_message_and_place(r, item);
}

/* No later run would find it, so it is no result. Few viewers show notifications. */
static void put_caution(const struct report_item *item, void *context)
{
    struct report *r = context;
    if (!item->finding->is_caution)
        return;
    start_item(r);
    name_file(r, item);
    buffer_puts(&r->out, "{\"level\":\"warning\"");
    put_message_and_place(r, item);
    inform("%s:%zu: %.*s: %.*s", file_label(item->file->input->path), item->line,
           TEXT_ARGS(item->subject), TEXT_ARGS(item->finding->message));
}

static void put_unread_images(struct report *r, const struct image_batch *batch)
{
    const struct batch_image *images = BUFFER_ITEMS(&batch->images, struct batch_image);
    for (const struct batch_image *image = images; image < images + batch->fetched_count; image++) {
        if (image->answer.outcome == IMAGE_READ)
            continue;
        start_item(r);
        buffer_printf(&r->message,
                      "cannot read the image %.*s: ", TEXT_ARGS(buffer_text(&image->name)));
        put_message(r, "{\"level\":\"warning\",\"message\":{\"text\":",
                    &(struct finding){ .message = buffer_text(&image->answer.text) }, text_of(""));
        buffer_puts(&r->out, "}}");
    }
}

static void put_notifications(struct report *r)
{
    bool has_caution = false;
    for (size_t i = 0; i < workload_count(r->inventory); i++)
        has_caution |= workload_at(r->inventory, i)->caution != NULL;
    r->items = 0;
    buffer_puts(&r->out, ",\"toolExecutionNotifications\":[");
    if (r->inventory->images)
        put_unread_images(r, r->inventory->images);
    if (has_caution)
        visit_report(r->inventory, put_caution, r);
    buffer_puts(&r->out, "\n]");
}

bool print_check_sarif(const struct inventory *inventory, bool is_complete)
{
    struct report r = { inventory, .fingerprints = json_object() };
    buffer_puts(&r.out, "{\"$schema\":\"https://json.schemastore.org/sarif-2.1.0.json\","
                        "\"version\":\"2.1.0\",\"runs\":[{\"tool\":{\"driver\":{"
                        "\"name\":\"osfilter\",\"version\":\"" OSFILTER_VERSION "\",\"rules\":[");
    const osfilter_rule *rule;
    for (size_t i = 0; (rule = rule_at(inventory->lib, i)); i++) {
        start_item(&r);
        tree_write(&r.out,
                   json_pack("{ss s{ss} s{ss} s{ss} s{ss}}", "id", rule->name, "shortDescription",
                             "text", rule->summary, "fullDescription", "text", rule->cause, "help",
                             "text", rule->advice, "defaultConfiguration", "level",
                             severity_name(rule->is_error)));
    }
    buffer_printf(&r.out, "\n]}},\"invocations\":[{\"executionSuccessful\":%s",
                  is_complete ? "true" : "false");
    put_notifications(&r);
    buffer_puts(&r.out, "}],\"results\":[");
    r.items = 0;
    visit_report(inventory, put_result, &r);
    buffer_puts(&r.out, "\n]}]}\n");
    return finish(&r);
}
