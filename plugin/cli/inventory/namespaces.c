#include "cli/inventory/namespaces.h"

#include "cli/util/tree.h"

#define NO_FOLDER "-/"

/* With its slash, so that it is no namespace's name: the two share one map. */
static struct text folder_of(const struct manifest_file *file)
{
    const char *path = file->input->real_path;
    return path ? (struct text){ path, (size_t)(strrchr(path, '/') - path) + 1 }
                : text_of(NO_FOLDER);
}

void namespaces_add(struct inventory *inventory, const struct manifest_file *file,
                    const struct render *render, const struct object *object)
{
    static const char *const keys[] = { "scheduler.alpha.kubernetes.io/node-selector",
                                        "openshift.io/node-selector" };

    struct source *source = object->source;
    const struct span annotations = member_if_object(source, object->metadata, "annotations");
    const struct text name = span_member_string(source, object->metadata, "name");
    json_t *own = render ? render->namespaces : NULL;
    if (own)
        tree_set(own, name, json_null());
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        const struct text selector =
            span_string(source, member_if_object(source, annotations, keys[i]));
        if (selector.len == 0)
            continue;
        json_t *entry = json_pack("{so ss so}", "namespace", tree_string(name), "annotation",
                                  keys[i], "selector", tree_string(selector));
        if (own) {
            tree_set(own, text_of(NO_FOLDER), json_incref(entry));
            tree_set(own, name, json_incref(entry));
        }
        tree_set(inventory->namespaces, folder_of(file), json_incref(entry));
        tree_set(inventory->namespaces, name.data ? name : text_of(""), entry);
    }
}

struct namespace_selector namespace_selector_of(const struct inventory *inventory,
                                                const struct workload *workload)
{
    if (json_object_size(inventory->namespaces) == 0)
        return (struct namespace_selector){ 0 };
    const struct text name = pooled_text(inventory, workload->namespace);
    const json_t *entry = tree_get(workload->render ? workload->render->namespaces : NULL,
                                   name.len > 0 ? name : text_of(NO_FOLDER));
    if (!entry)
        entry = tree_get(inventory->namespaces, name.len > 0 ? name : folder_of(workload->file));
    return (struct namespace_selector){ tree_member(entry, "namespace"),
                                        tree_member(entry, "annotation"),
                                        tree_member(entry, "selector") };
}

bool selects_a_platform(struct namespace_selector outer)
{
    bool selects = false;
    for (size_t key = 0; key < SELECTOR_KEYS; key++)
        selects |= text_contains_any_case(outer.selector, selector_keys[key]);
    return selects;
}
