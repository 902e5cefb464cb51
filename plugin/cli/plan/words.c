#include "cli/plan/words.h"

#include <inttypes.h>
#include <stdlib.h>

#include "cli/input/reader.h"
#include "cli/render/path.h"
#include "cli/util/terminal.h"
#include "cli/util/tree.h"

const enum move_state shown_states[MOVE_STATES] = { READY, PINNED, BLOCKED, UNKNOWN };

/* ---- Amounts --------------------------------------------------------------------------------- */

double share_of(const struct plan *plan, struct load load)
{
    const struct load whole = plan->whole;
    return whole.requests.cpu_millis > 0
               ? (double)load.requests.cpu_millis / (double)whole.requests.cpu_millis
           : whole.workloads > 0 ? (double)load.workloads / (double)whole.workloads
                                 : 0;
}

void put_share(struct buffer *out, const struct plan *plan, struct load load)
{
    const double percent = 100 * share_of(plan, load);
    if (percent > 0 && percent < 1)
        buffer_puts(out, "<1%");
    else if (percent > 99 && percent < 100)
        buffer_puts(out, ">99%");
    else
        buffer_printf(out, "%.0f%%", percent);
}

void put_cpus(struct buffer *out, int64_t millis)
{
    if (millis >= 100000)
        buffer_printf(out, "%.0f", (double)millis / 1000);
    else
        buffer_printf(out, "%.3g", (double)millis / 1000);
}

void put_memory(struct buffer *out, int64_t bytes)
{
    static const char *const units[] = { "", " KiB", " MiB", " GiB", " TiB", " PiB", " EiB" };

    double amount = (double)bytes;
    size_t unit = 0;
    for (; amount >= 999.5; unit++)
        amount /= 1024;
    buffer_printf(out, "%.3g%s", amount, units[unit]);
}

static void put_share_that_needs_labels(struct buffer *out, const struct plan *plan)
{
    struct load load = { 0 };
    for (size_t i = 0; i < plan->whole.workloads; i++)
        if (needs_label(workload_by_urgency(plan, i)))
            load_add(&load, load_of(workload_by_urgency(plan, i)));
    if (share_of(plan, load) == 0)
        return;
    buffer_puts(out, " (");
    put_share(out, plan, load);
    buffer_puts(out, " only to nodes with a label)");
}

void put_headline(struct buffer *out, const struct plan *plan)
{
    const int64_t all = plan->whole.requests.cpu_millis;
    if (plan->whole.workloads == 0) {
        buffer_printf(out, "No workload was found to move to %s.", plan->destination);
        return;
    }
    put_share(out, plan, plan->totals[READY]);
    if (all > 0) {
        buffer_puts(out, " of the ");
        put_cpus(out, all);
        buffer_puts(out, all == 1000 ? " CPU requested" : " CPUs requested");
    } else {
        buffer_puts(out, " of ");
        put_count(out, plan->whole.workloads, "workload", "workloads");
    }
    buffer_printf(out, " can move to %s now", plan->destination);
    put_share_that_needs_labels(out, plan);
    if (share_of(plan, plan->totals[PINNED]) > 0) {
        buffer_puts(out, ", and ");
        put_share(out, plan, movable_now(plan));
        buffer_puts(out, " once pins are lifted");
    }
    buffer_putc(out, '.');
}

/* ---- A workload ------------------------------------------------------------------------------ */

void put_plan_name(struct buffer *out, const struct plan_workload *workload)
{
    buffer_printf(out, "%.*s %.*s%s%.*s",
                  TEXT_ARGS(workload->kind.len > 0 ? workload->kind : text_of("workload")),
                  TEXT_ARGS(workload->namespace), workload->namespace.len > 0 ? "/" : "",
                  TEXT_ARGS(workload->name));
    if (built_from(workload).data)
        buffer_printf(out, " (built from %.*s)", TEXT_ARGS(built_from(workload)));
}

struct text built_from(const struct plan_workload *workload)
{
    const struct workload *template = workload->template;
    return template && template->render ? tree_text(template->render->name) : (struct text){ 0 };
}

const char *pinned_by(const struct plan_workload *workload)
{
    const struct workload *part = workload->pinned;
    const char *word = part ? part->placement.assessment->to_destination->pinned_by : NULL;
    return word && part->has_marked_pin && strcmp(word, "node-selector") == 0 ? "fix" : word;
}

static void put_shell_text(struct buffer *out, const char *prefix, struct text text)
{
    struct buffer word = { 0 };
    buffer_printf(&word, "%s%.*s", prefix, TEXT_ARGS(text));
    put_shell_word(out, buffer_string(&word));
    buffer_free(&word);
}

/* New pods, or a DaemonSet's changed template, are judged anew. */
static void put_restart(struct buffer *out, const struct plan_workload *workload)
{
    static const char *const restartable[][2] = {
        { "Deployment", "deployment/" },
        { "StatefulSet", "statefulset/" },
        { "DaemonSet", "daemonset/" },
    };

    for (size_t i = 0; i < COUNT_OF(restartable); i++) {
        if (!text_is(workload->kind, restartable[i][0]))
            continue;
        buffer_puts(out, "kubectl rollout restart ");
        put_shell_text(out, restartable[i][1], workload->name);
        if (workload->namespace.len > 0) {
            buffer_puts(out, " -n ");
            put_shell_text(out, "", workload->namespace);
        }
        return;
    }
    buffer_puts(out, text_is(workload->kind, "Pod") ? "create it again"
                     : text_is(workload->kind, "Job") || text_is(workload->kind, "CronJob")
                         ? "let its pods finish"
                         : "delete its pods");
}

void put_how_to_lift(struct buffer *out, const struct plan *plan,
                     const struct plan_workload *workload)
{
    static const char *const advice[][2] = {
        { "affinity", "by its required node affinity: allow the platform there" },
        { "runtime-class", "by its RuntimeClass: change that class's selector" },
        { "namespace-selector", "by its Namespace: change that one's node-selector annotation" },
        { "node-name", "by the name of a node: choose nodes by a label, or name a new one" },
    };

    const struct workload *part = workload->pinned;
    const char *word = pinned_by(workload), *file = part->file->input->path;
    const size_t start = out->len;
    if (strcmp(word, "webhook") == 0) {
        buffer_puts(out, "by the webhook: ");
        put_restart(out, workload);
    } else if (strcmp(word, "fix") == 0) {
        buffer_puts(out, "by --fix: osfilter check --fix, with the platform listed");
    } else if (part->is_live_pod && workload->template) {
        buffer_puts(out, "in its pods alone, by an older template or another webhook: ");
        put_restart(out, workload);
    } else if (strcmp(word, "node-selector") == 0) {
        buffer_puts(out, strchr(plan->destination, ':')
                             ? "by its nodeSelector: change the Windows build"
                             : "by its nodeSelector: take out the architecture");
    } else if (strcmp(word, "other-label") == 0) {
        buffer_printf(out, "by its choice of %s: change that, or add new nodes that meet it",
                      part->placement.assessment->to_destination->other_label);
    }
    for (size_t i = 0; out->len == start && i < COUNT_OF(advice); i++)
        if (strcmp(word, advice[i][0]) == 0)
            buffer_puts(out, advice[i][1]);
    if (out->len == start) /* A later library's word. */
        buffer_printf(out, "by %s", word);
    if (!weight_of(plan->inventory, part)->is_stored && !part->is_live_pod)
        buffer_printf(out, " (%s:%zu)", file_label(file), part->line);
}

/* Starts one more of the clauses that began at `start`. */
static void put_clause(struct buffer *out, size_t start, const char *words)
{
    buffer_puts(out, out->len > start ? "; " : "");
    buffer_puts(out, words);
}

static void put_blockers(struct buffer *out, const struct plan *plan, struct image_uses uses,
                         bool is_whole)
{
    size_t count = 0;
    for (const struct image_use *use = uses.first; use != uses.end; use++) {
        if (!use->blocks || (count++ > 0 && !is_whole))
            continue;
        buffer_puts(out, count > 1 ? ", " : "blocked by ");
        put_image_name(out, plan_image_at(plan, use->image), is_whole);
    }
    if (count > 1 && !is_whole)
        buffer_printf(out, " and %zu more", count - 1);
}

/* Returns how many there are. */
static size_t put_unknown_images(struct buffer *out, size_t start, const struct plan *plan,
                                 struct image_uses uses, bool is_whole)
{
    size_t count = 0;
    for (const struct image_use *use = uses.first; use != uses.end; use++) {
        if (use->blocks || (count++ > 0 && !is_whole))
            continue;
        put_clause(out, start, "");
        put_image_name(out, plan_image_at(plan, use->image), is_whole);
        buffer_printf(out, "%s %.*s", use->is_in_doubt ? "" : ":", TEXT_ARGS(use->why_unknown));
    }
    if (count > 1 && !is_whole)
        buffer_printf(out, "; %zu more unknown", count - 1);
    return count;
}

void put_obstacles(struct buffer *out, const struct plan *plan,
                   const struct plan_workload *workload, bool is_whole)
{
    const size_t start = out->len;
    put_blockers(out, plan, workload->uses, is_whole);
    if (put_unknown_images(out, start, plan, workload->uses, is_whole) == 0 &&
        workload->stays_unknown)
        put_clause(out, start, "its images were not all looked up");

    /* The webhook's own pin goes when the images are rebuilt and rolled out. */
    if (workload->pinned &&
        (workload->state == PINNED || strcmp(pinned_by(workload), "webhook") != 0)) {
        put_clause(out, start, "pinned ");
        put_how_to_lift(out, plan, workload);
    } else if (workload->other_label) {
        put_clause(out, start, "it runs only on nodes with its label ");
        buffer_puts(out, workload->other_label);
    }
    if (workload->is_daemon_set && workload->lacks_toleration) {
        put_clause(out, start, "it does not tolerate the ");
        buffer_printf(out, "%.*s taint", (int)strcspn(strchr(plan->destination, '/') + 1, ":"),
                      strchr(plan->destination, '/') + 1);
    }
}

/* ---- An image -------------------------------------------------------------------------------- */

void put_image_name(struct buffer *out, const struct plan_image *image, bool is_whole)
{
    const struct text name = image->name;
    const char *digest = is_whole || name.len == 0 ? NULL : memchr(name.data, '@', name.len);
    const size_t shown =
        digest ? (size_t)(digest - name.data) + strlen("@sha256:01234567") : SIZE_MAX;
    buffer_append(out, name.data, shown < name.len ? shown : name.len);
    buffer_puts(out, shown < name.len ? "..." : "");
}

static int by_text(const void *a, const void *b)
{
    return compare_texts(*(const struct text *)a, *(const struct text *)b);
}

void list_owners(const struct plan *plan, const struct plan_image *image, struct buffer *owners)
{
    owners->len = 0;
    for (size_t i = 0; i < image->user_count; i++)
        buffer_append(owners,
                      &plan_workload_at(plan, use_of_image(plan, image, i)->workload)->owner,
                      sizeof(struct text));
    struct text *all = BUFFER_ITEMS(owners, struct text);
    size_t count = BUFFER_COUNT(owners, struct text), kept = 0;
    if (count > 1)
        qsort(all, count, sizeof *all, by_text);
    for (size_t i = 0; i < count; i++)
        if (kept == 0 || !text_equal(all[kept - 1], all[i]))
            all[kept++] = all[i];
    owners->len = kept * sizeof *all;
}

void put_owners_of(struct buffer *out, const struct plan *plan, const struct plan_image *image,
                   size_t most)
{
    struct buffer owners = { 0 };
    list_owners(plan, image, &owners);
    const size_t count = BUFFER_COUNT(&owners, struct text),
                 shown = count <= most ? count : most - 1;
    for (size_t i = 0; i < shown; i++)
        buffer_printf(out, "%s%.*s", i > 0 ? ", " : "",
                      TEXT_ARGS(BUFFER_ITEMS(&owners, struct text)[i]));
    if (shown < count)
        buffer_printf(out, " and %zu more", count - shown);
    buffer_free(&owners);
}

void put_shortcut(struct buffer *out, const struct plan_image *image)
{
    if (image->newer_tag.len > 0)
        buffer_printf(out, "try the tag %.*s", TEXT_ARGS(image->newer_tag));
    else if (image->fetched && image->fetched->answer.index_digest.string[0])
        buffer_puts(out, "try its tag's own digest");
}
