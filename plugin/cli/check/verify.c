#include "cli/check/verify.h"

#include "cli/input/reader.h"
#include "cli/util/tree.h"

struct verification {
    struct inventory *inventory;
    json_t *edited;
};

static json_t *tree_of(const struct document *document)
{
    return json_loadb(document->json.data, document->json.len,
                      JSON_ALLOW_NUL | JSON_DECODE_INT_AS_REAL, NULL);
}

static json_t *spec_in(json_t *object, struct text pod_path)
{
    while (pod_path.len > 0)
        object = tree_get(object, text_take_part(&pod_path, "."));
    return json_object_get(object, "spec");
}

/* A patch may bring an empty one of its own. */
static void drop_empty_selector(json_t *spec)
{
    if (json_object_size(json_object_get(spec, "nodeSelector")) == 0)
        json_object_del(spec, "nodeSelector");
}

static void change_selector(json_t *spec, struct selector selector)
{
    if (selector.lifts_pin)
        json_object_del(json_object_get(spec, "nodeSelector"), selector_keys[SELECTS_ARCH]);
    if (!json_is_object(json_object_get(spec, "nodeSelector")))
        json_object_set_new(spec, "nodeSelector", json_object());
    for (size_t key = 0; key < SELECTOR_KEYS; key++)
        if (selector.values[key].data)
            json_object_set_new(json_object_get(spec, "nodeSelector"), selector_keys[key],
                                tree_string(selector.values[key]));
}

/* `workload` is the one in this document that should have changed its selector, if any. */
static bool is_as_expected(const struct inventory *inventory, struct workload *workload,
                           const struct document *before, const struct document *after)
{
    if (text_equal(before->json, after->json)) {
        if (workload)
            workload->has_lost_selector = true;
        return true;
    }
    json_t *expected = tree_of(before), *found = tree_of(after);
    if (workload) {
        const struct text pod_path = pooled_text(inventory, workload->pod_path);
        change_selector(spec_in(expected, pod_path), workload->added);
        drop_empty_selector(spec_in(expected, pod_path));
        drop_empty_selector(spec_in(found, pod_path));
    }
    const bool is_equal = json_equal(expected, found);
    json_decref(expected);
    json_decref(found);
    return is_equal;
}

static bool differs_only_in_selectors(const struct inventory *inventory,
                                      const struct render *render, struct text output)
{
    json_t *indexes = json_object();
    char number[sizeof "18446744073709551615"];
    for (size_t i = 0; i < workload_count(inventory); i++) {
        const struct workload *workload = workload_at(inventory, i);
        if (workload->render == render && selector_changes_pod(workload->added)) {
            snprintf(number, sizeof number, "%zu", workload->document);
            json_object_set_new(indexes, number, json_integer((json_int_t)i));
        }
    }

    struct reader before, after;
    bool is_fine = true;
    reader_open_text(&before, "", buffer_text(&render->output));
    reader_open_text(&after, "", output);
    while (is_fine && reader_next(&before)) {
        snprintf(number, sizeof number, "%zu", before.document.number);
        const json_t *index = json_object_get(indexes, number);
        is_fine =
            reader_next(&after) &&
            is_as_expected(inventory,
                           index ? workload_at(inventory, (size_t)json_integer_value(index)) : NULL,
                           &before.document, &after.document);
    }
    is_fine = is_fine && !reader_next(&after);
    is_fine &= reader_close_quietly(&before);
    is_fine &= reader_close_quietly(&after);
    json_decref(indexes);
    return is_fine;
}

static bool uses_edited_file(const struct render *render, json_t *edited)
{
    bool uses = false;
    for (void *at = json_object_iter(edited); at && !uses; at = json_object_iter_next(edited, at))
        uses = json_object_get(render->files, json_object_iter_key(at));
    return uses;
}

static bool is_affected(const struct render *render, void *context)
{
    const struct verification *v = context;
    return uses_edited_file(render, v->edited);
}

static void compare(struct render *render, struct buffer *output, void *context)
{
    const struct verification *v = context;
    render->is_verified =
        !render->hindrance && differs_only_in_selectors(v->inventory, render, buffer_text(output));
    /* It builds as before once the edit is taken back. */
    render->hindrance = NO_HINDRANCE;
}

void verify_edits(struct inventory *inventory, json_t *edited)
{
    renders_run(&inventory->renders, is_affected, compare,
                &(struct verification){ inventory, edited });
    for (size_t i = 0; i < render_count(&inventory->renders); i++) {
        const struct render *render = render_at(&inventory->renders, i);
        for (void *at = json_object_iter(edited); at && !render->is_verified;
             at = json_object_iter_next(edited, at))
            if (json_object_get(render->files, json_object_iter_key(at)))
                json_object_iter_set(edited, at, render->name);
    }
}
