#include "lib/protocol/warnings.h"

#include "lib/rule/doubt.h"
#include "lib/rule/guess.h"

PRINTF_LIKE(2, 3) static struct buffer *start(struct exchange *exchange, const char *format, ...)
{
    struct buffer *message = &exchange->reply->message;
    buffer_puts(message, message->len > 0 ? "; " : "");
    va_list args;
    va_start(args, format);
    buffer_vprintf(message, format, args);
    va_end(args);
    return message;
}

/* The API server drops a warning that has a control character, and cuts a long one. */
static void put_senders_text(struct buffer *message, struct text text)
{
    enum {
        LONGEST_SHOWN = 200
    };

    struct text shown = text_clip(text, LONGEST_SHOWN);
    for (size_t i = 0; i < shown.len; i++)
        buffer_putc(message,
                    (char)(shown.data[i] >= ' ' && shown.data[i] <= '~' ? shown.data[i] : '?'));
    buffer_puts(message, shown.len < text.len ? "..." : "");
}

void warn_of_os_conflict(struct exchange *exchange, const osfilter_pod *pod,
                         const struct assessment *assessment)
{
    const char *not_linux = assessment->ruled_out_by[OSFILTER_LINUX];
    const char *not_windows = assessment->ruled_out_by[OSFILTER_WINDOWS];
    struct buffer *message = start(
        exchange, "osfilter%s: the pod runs on no OS: %s rules out ",
        exchange->denies_conflicts && exchange->is_dry_run ? " would deny this" : "", not_linux);
    if (strcmp(not_linux, not_windows) == 0)
        buffer_puts(message, "both linux and windows");
    else
        buffer_printf(message, "linux, and %s rules out windows", not_windows);

    struct text os = unknown_os(pod);
    if (os.data) {
        buffer_puts(message, " (it asks for \"");
        put_senders_text(message, os);
        buffer_puts(message, "\", but nodes say \"linux\" or \"windows\", in lower case)");
    }
}

static void put_platforms(struct buffer *message, const struct platform_list *list,
                          osfilter_platform_set platforms)
{
    char name[PLATFORM_NAME_SIZE];
    const char *lead = "";
    for (size_t i = 0; i < list->count; i++) {
        if (platforms & UINT64_C(1) << i) {
            buffer_printf(message, "%s%s", lead, platform_list_name(list, i, name).data);
            lead = ", ";
        }
    }
}

void warn_of_no_platform(struct exchange *exchange, const osfilter_pod *pod)
{
    put_platforms(start(exchange, "osfilter: the pod's own fields, selector and affinity leave it "
                                  "none of the cluster's platforms: "),
                  pod->platforms, UINT64_MAX);
}

void warn_of_stranding(struct exchange *exchange)
{
    start(exchange, "osfilter: what it added while the pod was gated leaves it no node, and "
                    "cannot be removed: create the pod again");
}

static void put_image(struct buffer *message, const struct image_use *use)
{
    buffer_puts(message, "the image ");
    put_senders_text(message, symbol_text(&use->strings[USE_IMAGE]));
    buffer_puts(message, use->is_volume ? " of volume " : " of container ");
    put_senders_text(message, symbol_text(&use->strings[USE_CONTAINER]));
}

void warn_of_image_conflict(struct exchange *exchange, const osfilter_pod *pod,
                            const struct assessment *assessment)
{
    enum {
        MOST_SHOWN = 3
    };

    /* It is at odds with the pod, or with the images before it. */
    struct buffer *message =
        start(exchange, "osfilter: no node that the pod can be scheduled on runs its images: ");
    size_t shown = 0;
    for (size_t i = first_unfit_image(pod, assessment) + 1; i-- > 0 && shown < MOST_SHOWN;) {
        const struct image_use *use = pod_images_at(&pod->images, i);
        if (use->variant_count == 0)
            continue;
        buffer_puts(message, shown++ > 0 ? ", and " : "");
        put_image(message, use);
        buffer_puts(message, " is built for ");
        put_senders_text(message, symbol_text(&use->strings[USE_BUILT_FOR]));
    }
}

static void warn_of_choice(struct exchange *exchange, const osfilter_pod *pod,
                           const struct fit_table *left)
{
    struct buffer *message = start(exchange, "osfilter: the pod can still be scheduled where its "
                                             "images cannot run, as no one selector ");
    if (pod->platforms) {
        buffer_puts(message, "names just ");
        put_platforms(message, pod->platforms, fit_table_platforms(left, pod->platforms, FITTING));
        buffer_puts(message, ": select one of those");
    } else {
        buffer_puts(message, "names just their platforms: select linux or windows");
    }
}

static void warn_of_doubt(struct exchange *exchange, const struct image_use *use)
{
    static const struct {
        const char *doubt;
        const char *before_detail;
        const char *after;
    } words[] = {
        { DOUBT_SELECTION, "the pod selects another architecture", "" },
        { DOUBT_NAME, "its name says ", "" },
        { DOUBT_LABEL, "the pod selects on ",
          ", which may stand for another (--neutral-label or --trust-single-manifests says that it "
          "does not)" },
        { DOUBT_RUNTIME_CLASS, "the pod's RuntimeClass may run another build", "" },
    };

    size_t i = 0;
    while (i + 1 < COUNT_OF(words) && strcmp(words[i].doubt, use->doubt) != 0)
        i++;
    struct buffer *message = start(exchange, "osfilter excludes nothing for ");
    put_image(message, use);
    buffer_puts(message, ", which says ");
    put_senders_text(message, symbol_text(&use->strings[USE_BUILT_FOR]));
    buffer_printf(message, ": %s", words[i].before_detail);
    put_senders_text(message, symbol_text(&use->strings[USE_DOUBT_DETAIL]));
    buffer_puts(message, words[i].after);
}

void warn_of_platforms_left(struct exchange *exchange, const osfilter_pod *pod,
                            const struct assessment *assessment, struct additions additions)
{
    if (!pod_images_matter(&pod->images))
        return;
    const struct fit_table left =
        platforms_left(assessment, additions.pin.system, additions.exclusions);
    if (needs_choice(pod, assessment, &left))
        warn_of_choice(exchange, pod, &left);
    const size_t doubtful = doubtful_image(pod, assessment, &left);
    if (doubtful < pod_images_count(&pod->images))
        warn_of_doubt(exchange, pod_images_at(&pod->images, doubtful));
}

static void warn_of_caveat(struct exchange *exchange, const osfilter_pod *pod)
{
    for (size_t i = 0; i < pod_images_count(&pod->images); i++) {
        const struct image_use *use = pod_images_at(&pod->images, i);
        if (symbol_text(&use->strings[USE_CAVEAT]).len == 0)
            continue;
        struct buffer *message = start(exchange, "osfilter goes by an earlier answer for ");
        put_image(message, use);
        buffer_puts(message, ": ");
        put_senders_text(message, symbol_text(&use->strings[USE_CAVEAT]));
        return;
    }
}

void warn_of_unread_images(struct exchange *exchange, const osfilter_pod *pod)
{
    warn_of_caveat(exchange, pod);
    size_t count = 0;
    for (size_t i = 0; i < pod_images_count(&pod->images); i++) {
        const struct image_use *use = pod_images_at(&pod->images, i);
        if (image_use_is_read(use) || count++ > 0)
            continue;
        struct buffer *message = start(exchange, "osfilter does not know the platform of ");
        put_image(message, use);
        buffer_puts(message, ": ");
        put_senders_text(message, use->is_missing ? text_of("it has not been read yet")
                                                  : symbol_text(&use->strings[USE_ERROR]));
    }
    if (count > 1)
        start(exchange, "nor that of %zu more", count - 1);
}

void warn_of_other_label(struct exchange *exchange, const osfilter_pod *pod, struct os_pin kept)
{
    const struct symbol *label = &pod->selection.other_label;
    if (kept.system && symbol_is_set(label) && text_is(kept.reason, CAUSE_DEFAULT_OS))
        put_senders_text(start(exchange,
                               "osfilter keeps the nodeSelector " OS_LABEL "=%s that it guessed; "
                               "state the OS if that is wrong for nodes with the label ",
                               system_name(kept.system)),
                         symbol_text(label));
    else if (exchange->is_dry_run && strcmp(pod->guess.cause, CAUSE_OTHER_SELECTOR) == 0)
        put_senders_text(start(exchange, "osfilter would assume no OS, as the pod selects on a "
                                         "label that is not listed as neutral: "),
                         symbol_text(label));
}

/* A first pin is the webhook's whole purpose, and goes unremarked. Any other change is told. */
static bool is_worth_telling(const struct exchange *exchange, struct text found, struct text wanted)
{
    return !text_equal(found, wanted) && (found.data || exchange->is_dry_run);
}

void warn_of_change(struct exchange *exchange, const struct pin_change *change)
{
    const struct stored_pin found = change->found, wanted = change->wanted;
    const char *lead = exchange->is_dry_run ? "osfilter would" : "osfilter will";
    if (is_worth_telling(exchange, found.selector, wanted.selector)) {
        if (wanted.selector.data) {
            struct buffer *message = start(exchange, "%s set nodeSelector " OS_LABEL "=%.*s (",
                                           lead, TEXT_ARGS(wanted.selector));
            put_senders_text(message, wanted.reason);
            buffer_putc(message, ')');
        } else {
            start(exchange, "%s remove the nodeSelector " OS_LABEL " that it added", lead);
        }
    }
    if (is_worth_telling(exchange, found.excluded, wanted.excluded)) {
        if (wanted.excluded.data)
            start(exchange, "%s exclude nodes with %.*s (image)", lead, TEXT_ARGS(wanted.excluded));
        else if (!exclusions_are_empty(change->removed))
            start(exchange, "%s remove the exclusions that it added", lead);
    }
}
