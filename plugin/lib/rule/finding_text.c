#include "lib/rule/finding_text.h"

#include "lib/rule/guess.h"
#include "lib/rule/refusal.h"

enum {
    LONGEST_SHOWN = 400 /* more than an image's name and digest commonly take */
};

static void put_own(struct buffer *out, const struct symbol *symbol)
{
    const struct text whole = symbol_text(symbol), shown = text_clip(whole, LONGEST_SHOWN);
    buffer_printf(out, "%.*s%s", TEXT_ARGS(shown), shown.len < whole.len ? "..." : "");
}

static void put_platforms(const struct wording *w, osfilter_platform_set set)
{
    char room[OSFILTER_PLATFORM_WORDS];
    const struct text words = platform_list_describe(&w->assessment->list, set, room);
    buffer_append(w->out, words.data, words.len);
}

static void start_with_platforms(const struct wording *w, const char *then)
{
    put_platforms(w, w->finding->platforms);
    buffer_puts(w->out, then);
}

static void put_field(const struct wording *w, const char *path)
{
    buffer_append(w->out, w->pod_path.data, w->pod_path.len);
    buffer_puts(w->out, path);
}

static void put_class(const struct wording *w, const char *before, const char *after)
{
    buffer_printf(w->out, "%sRuntimeClass ", before);
    put_own(w->out, &w->pod->runtime_class);
    buffer_puts(w->out, after);
}

/* ---- What the pod says ----------------------------------------------------------------------- */

static void note_unknown_os(const struct symbol *os, const struct symbol **first)
{
    if (!*first && symbol_is_set(os) && !system_named(symbol_text(os)))
        *first = os;
}

/* A value that the pod asks of a node's OS, and that no kubelet reports; or NULL. */
static const struct symbol *unknown_os(const osfilter_pod *pod)
{
    const struct selection *selection = &pod->selection;
    const struct symbol *first = NULL;
    note_unknown_os(&pod->os_label, &first);
    note_unknown_os(&pod->os_name, &first);
    note_unknown_os(&selection->selector[LABEL_OS], &first);
    note_unknown_os(&selection->selector[LABEL_BETA_OS], &first);

    const struct requirement *all = BUFFER_ITEMS(&selection->requirements, struct requirement);
    for (size_t i = 0; i < BUFFER_COUNT(&selection->requirements, struct requirement); i++)
        if (all[i].match == MATCH_IN && OS_LABELS & 1U << all[i].label)
            for (size_t j = 0; j < all[i].value_count; j++)
                note_unknown_os(requirement_value(&selection->values, &all[i], j), &first);
    return first;
}

void describe_os_conflict(const struct wording *w)
{
    const char *not_linux = ruled_out_by(w->pod, OSFILTER_LINUX);
    const char *not_windows = ruled_out_by(w->pod, OSFILTER_WINDOWS);
    buffer_puts(w->out, "it runs on no OS: ");
    if (symbol_is_set(&w->pod->selection.contested_label)) {
        put_field(w, "spec.nodeSelector");
        put_class(w, " and ", " differ on ");
        put_own(w->out, &w->pod->selection.contested_label);
        buffer_puts(w->out, ", so the API server will refuse it");
        return;
    }
    put_field(w, not_linux);
    if (strcmp(not_linux, not_windows) == 0) {
        buffer_puts(w->out, " rules out both linux and windows");
    } else {
        buffer_puts(w->out, " rules out linux, and ");
        put_field(w, not_windows);
        buffer_puts(w->out, " rules out windows");
    }
    if (w->pod->has_class_selector)
        put_class(w, " (with the selector of ", ")");

    const struct symbol *os = unknown_os(w->pod);
    if (os) {
        buffer_puts(w->out, "; it asks for \"");
        put_own(w->out, os);
        buffer_puts(w->out, "\", and nodes say linux or windows, in lower case");
    }
}

/* The field for which kubelets refuse it where it is scheduled; NULL if a DaemonSet's RuntimeClass
 * is all that keeps it from starting. */
static const struct field *field_refused(const struct wording *w)
{
    const struct assessment *a = w->assessment;
    const osfilter_systems systems =
        platform_list_systems(&a->list, fit_table_only(a->table, SCHEDULABLE));
    for (osfilter_systems system = OSFILTER_LINUX; system <= OSFILTER_WINDOWS; system++) {
        const struct field *field = systems & system ? refusing_field(w->pod, system) : NULL;
        if (field && field != &runtime_class_field)
            return field;
    }
    return NULL;
}

void describe_no_platform(const struct wording *w)
{
    const struct field *field = field_refused(w);
    start_with_platforms(w, " nodes cannot run it, and the cluster has no others: ");
    if (field) {
        buffer_puts(w->out, "it is refused for ");
        put_field(w, field->path);
    } else if (w->pod->has_class_selector) {
        put_class(w, "with ", ", it selects another platform");
    } else {
        buffer_puts(w->out, "its nodeSelector or node affinity selects another platform");
    }
    if (w->assessment->pin.system && w->assessment->table.sets[SCHEDULABLE])
        buffer_puts(w->out, w->pod->is_daemon_set_template
                                ? "; with a selector, it would make no pods there"
                                : "; with a selector, it would wait for a node that it fits");
}

void describe_os_not_scheduled(const struct wording *w)
{
    const struct field *field = field_refused(w);
    if (!field) {
        start_with_platforms(w, " nodes are given its pods, but ");
        put_class(w, "", " keeps them Pending: a DaemonSet needs the selector in its own template");
        return;
    }
    start_with_platforms(w, " nodes refuse it for ");
    put_field(w, field->path);
    buffer_puts(w->out, ", and it can be scheduled there");
    if (w->assessment->pin_is_withheld)
        buffer_puts(w->out, "; no OS is assumed, as it may be meant for a windows kubelet before "
                            "1.34, which runs it");
}

void describe_os_unpinned(const struct wording *w)
{
    static const struct {
        const char *cause;
        const char *words;
    } causes[] = {
        { CAUSE_DEFAULT_OS, "; its OS is assumed from --default-os" },
        { CAUSE_HOST_PROCESS, "; hostProcess needs windows" },
        { "node-name", "; no OS is assumed, as it has a nodeName" },
        { "daemon-pod", "; no OS is assumed, as a DaemonSet owns it" },
        { "runtime-class", "; no OS is assumed, as it has a RuntimeClass" },
        { CAUSE_IMAGE, "; no OS is assumed, as its images decide" },
        { "namespace-selector", "; no OS is assumed, as its namespace selects nodes" },
    };

    const char *cause = w->assessment->cause;
    const struct symbol *label = &w->pod->selection.other_label;
    start_with_platforms(w, w->assessment->pin.system ? " may not run it" : " may not all run it");
    buffer_puts(w->out, ", and it has no OS selector");
    for (size_t i = 0; i < COUNT_OF(causes); i++)
        if (strcmp(cause, causes[i].cause) == 0)
            buffer_puts(w->out, causes[i].words);
    if (strcmp(cause, CAUSE_WINDOWS_HINT) == 0)
        buffer_printf(w->out, "; no OS is assumed, as \"%s\" in it hints at windows",
                      w->pod->windows_hint);
    if (strcmp(cause, CAUSE_OTHER_SELECTOR) == 0) {
        buffer_puts(w->out, "; no OS is assumed, as it selects on ");
        put_own(w->out, label);
        buffer_puts(w->out, ", which may mean one (if it does not, give --neutral-label ");
        put_own(w->out, label);
        buffer_putc(w->out, ')');
    }
}

/* ---- Its images ------------------------------------------------------------------------------ */

void describe_image(struct buffer *out, const struct image_use *use)
{
    buffer_puts(out, "the image ");
    put_own(out, &use->strings[USE_IMAGE]);
    buffer_puts(out, use->is_volume ? " of volume " : " of container ");
    put_own(out, &use->strings[USE_CONTAINER]);
    buffer_puts(out, symbol_text(&use->strings[USE_CONTAINER]).len == 0 ? "<unnamed>" : "");
}

/* Whether one of the uses in `others` is of the same image. */
static bool is_image_among(const struct pod_images *images, const struct image_use *use,
                           uint64_t others)
{
    for (; others; others &= others - 1) {
        const struct image_use *other = pod_images_at(images, (size_t)__builtin_ctzll(others));
        if (text_equal(symbol_text(&other->strings[USE_IMAGE]),
                       symbol_text(&use->strings[USE_IMAGE])))
            return true;
    }
    return false;
}

static void put_images(const struct wording *w, bool with_doubts)
{
    const struct pod_images *images = &w->pod->images;
    for (uint64_t left = w->finding->images; left; left &= left - 1) {
        const struct image_use *use = pod_images_at(images, (size_t)__builtin_ctzll(left));
        if (is_image_among(images, use, w->finding->images & ~left))
            continue;
        buffer_puts(w->out, left == w->finding->images ? ": " : ", and ");
        describe_image(w->out, use);
        if (with_doubts && use->doubt) {
            buffer_printf(w->out, " %s", image_use_doubt_message(images, use));
        } else {
            buffer_puts(w->out, " is built for ");
            put_own(w->out, &use->strings[USE_BUILT_FOR]);
        }
        if (image_use_is_one_variant(use)) {
            buffer_puts(w->out, " (its digest is one variant of its tag: give the index's, ");
            put_own(w->out, &use->strings[USE_INDEX_DIGEST]);
            buffer_putc(w->out, ')');
        }
    }
}

static void describe_named_node(const struct wording *w)
{
    const struct named_node *node = &w->pod->survey.named;
    char room[WINDOWS_VERSION_SIZE];
    buffer_puts(w->out, "its nodeName is ");
    put_own(w->out, &node->name);
    buffer_puts(w->out, ", and that ");
    put_own(w->out, &node->os);
    buffer_puts(w->out, symbol_text(&node->arch).len > 0 ? "/" : "");
    put_own(w->out, &node->arch);
    if (node->version)
        buffer_printf(w->out, ":%s", windows_version_name(node->version, room).data);
    buffer_puts(w->out, " node cannot run its images");
    put_images(w, false);
    buffer_puts(w->out, "; change the image or the nodeName");
}

void describe_image_conflict(const struct wording *w)
{
    if (fails_on_named_node(w->pod, w->assessment)) {
        describe_named_node(w);
        return;
    }
    const bool is_tied = w->assessment->table.sets[FITTING];
    buffer_puts(w->out, w->finding->platforms ? "" : "its");
    start_with_platforms(w, " nodes cannot run its images, and ");
    buffer_puts(w->out, is_tied ? "it selects no other Node" : "it can be scheduled on no others");
    put_images(w, false);
    buffer_puts(w->out, is_tied ? "; change the image" : "");
}

void describe_image_not_scheduled(const struct wording *w)
{
    const struct assessment *a = w->assessment;
    start_with_platforms(w, " nodes cannot run its images, and it can be scheduled there");
    put_images(w, false);
    if (w->finding->needs && needs_choice(w->pod, a)) {
        buffer_puts(w->out, "; no one selector names just ");
        put_platforms(w, a->table.sets[FITTING] & a->left);
        buffer_puts(w->out, ", so choose among those, or give each a node affinity term");
    }
}

void describe_image_doubtful(const struct wording *w)
{
    start_with_platforms(w, " nodes may not run its images, and it can be scheduled there");
    put_images(w, true);
}

void describe_stale_pin(const struct wording *w)
{
    start_with_platforms(w, " nodes can now run its images, but it is still pinned to ");
    put_own(w->out, &w->pod->selection.selector[LABEL_ARCH]);
}

/* ---- What a remedy costs --------------------------------------------------------------------- */

bool describe_lost_nodes(struct buffer *out, const osfilter_pod *pod,
                         const struct assessment *assessment, osfilter_platform_set left)
{
    const osfilter_platform_set lost = assessment->table.sets[SCHEDULABLE] & ~left;
    if (!pod->is_daemon_set_template || !lost)
        return false;
    const struct wording w = { out, pod, assessment };
    put_platforms(&w, lost);
    buffer_puts(out, " nodes will run without this DaemonSet");
    const osfilter_platform_set unfit = lost & fit_table_only(assessment->table, ADMITTED);
    if (unfit) {
        buffer_puts(out, "; the other way is to rebuild its images for ");
        if (unfit == lost)
            buffer_puts(out, "them");
        else
            put_platforms(&w, unfit);
    }
    return true;
}
