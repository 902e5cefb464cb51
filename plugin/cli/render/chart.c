#include <fts.h>
#include <stdlib.h>

#include "cli/input/objects.h"
#include "cli/input/reader.h"
#include "cli/render/path.h"
#include "cli/render/recipe.h"
#include "cli/util/memory.h"
#include "cli/util/tree.h"

/* Any fault in it is Helm's to find. */
void chart_read(struct recipe *recipe)
{
    if (!is_regular_file(json_string_value(recipe->file)))
        return;
    struct reader reader;
    reader_open(&reader, json_string_value(recipe->file));
    if (reader_next(&reader)) {
        struct source source;
        const struct span root = document_root(&reader.document);
        source_open(&source, root.data, root.len);
        recipe->is_part = text_is(span_member_string(&source, root, "type"), "library");
        recipe->ignored_rules = tree_string(span_member_string(
            &source, span_member(&source, root, "annotations"), IGNORE_ANNOTATION));
        source_close(&source, NULL);
    }
    reader_close_quietly(&reader);
}

/* Adds where each link in the folder leads to the set `targets`. False if one leads nowhere. */
static bool add_link_targets(const char *folder, json_t *targets)
{
    FTS *tree = fts_open((char *[]){ (char *)folder, NULL }, FTS_PHYSICAL | FTS_NOCHDIR, NULL);
    if (!tree)
        return memory_note(OSFILTER_ERROR_MEMORY) == OSFILTER_OK;
    bool is_fine = true;
    for (FTSENT *entry; is_fine && (entry = fts_read(tree));) {
        char target[PATH_MAX];
        /* A path that is too long to look at may be short enough for Helm, through a link. */
        if (entry->fts_info == FTS_NS || entry->fts_info == FTS_ERR)
            is_fine = false;
        else if (entry->fts_info == FTS_SL)
            is_fine = realpath(entry->fts_path, target) &&
                      json_object_set_new_nocheck(targets, target, json_true()) == 0;
    }
    fts_close(tree);
    return is_fine;
}

/* Git's own folder may hold a token. */
static bool is_in_tree(const char *path, const struct recipe *chart, json_t *trees)
{
    char git[PATH_MAX];
    return text_is(tree_text(chart->folder), path) ||
           ((is_within(path, tree_text(chart->folder)) || is_within_any(path, trees)) &&
            !strstr(path, "/.git/") && strcmp(name_in_path(path), ".git") != 0 &&
            !path_exists(git, text_of(path), ".git/config"));
}

bool chart_has_outward_link(const struct recipe *chart, json_t *trees)
{
    /* The set keeps its order, and so is its own queue. */
    json_t *reached = json_object();
    bool is_inside = tree_set(reached, tree_text(chart->folder), json_true());
    for (void *at = json_object_iter(reached); at && is_inside;
         at = json_object_iter_next(reached, at)) {
        const char *path = json_object_iter_key(at);
        is_inside = is_in_tree(path, chart, trees) && add_link_targets(path, reached);
    }
    json_decref(reached);
    return !is_inside;
}

enum hindrance chart_hindrance(struct text errors)
{
    /* Helm 3 and 4 have these words in common. The first is of `required` and `fail`, whose own words
     * may be any. */
    static const struct {
        const char *words;
        enum hindrance hindrance;
    } signs[] = {
        { "execution error at (", NEEDS_VALUES },
        { "nil pointer evaluating interface {}", NEEDS_VALUES },
        { "; got interface {}", NEEDS_VALUES },
        { "invalid value; expected", NEEDS_VALUES },
        { "of nil pointer", NEEDS_VALUES },
        { "of untyped nil", NEEDS_VALUES },
        { "missing in charts/ directory", NEEDS_DEPENDENCY },
        { "chart requires kubeVersion", NEEDS_KUBE_VERSION },
        { "unknown flag: --skip-schema-validation", LACKS_HELM },
    };

    for (size_t i = 0; i < COUNT_OF(signs); i++)
        if (text_contains_any_case(errors, signs[i].words))
            return signs[i].hindrance;
    return RENDERER_FAILS;
}
