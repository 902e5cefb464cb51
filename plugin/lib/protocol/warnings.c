#include "lib/protocol/warnings.h"

#include "lib/rule/finding_text.h"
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

enum {
    LONGEST_NAME = 200,
    LONGEST_FINDING = 800,
};

/* The API server drops a warning that has a control character, and cuts a long one. */
static void put_plain(struct buffer *message, struct text text, size_t longest)
{
    struct text shown = text_clip(text, longest);
    for (size_t i = 0; i < shown.len; i++)
        buffer_putc(message,
                    (char)(shown.data[i] >= ' ' && shown.data[i] <= '~' ? shown.data[i] : '?'));
    buffer_puts(message, shown.len < text.len ? "..." : "");
}

static void put_senders_text(struct buffer *message, struct text text)
{
    put_plain(message, text, LONGEST_NAME);
}

void warn_of_findings(struct exchange *exchange, const osfilter_pod *pod,
                      const struct assessment *assessment, osfilter_platform_set left)
{
    const struct findings found = findings_of(pod, assessment, left);
    const bool would_deny =
        exchange->denies_conflicts && exchange->is_dry_run && !assessment->listed.runs_on;
    struct buffer words = { 0 };
    for (size_t i = 0; i < found.count; i++, words.len = 0) {
        const struct finding *finding = &found.items[i];
        if (!finding->rule->is_told_at_admission)
            continue;
        finding->rule->describe(&(struct wording){ &words, pod, assessment, finding });
        struct buffer *message =
            start(exchange, "osfilter%s: ", would_deny ? " would deny this" : "");
        put_plain(message, buffer_text(&words), LONGEST_FINDING);
        buffer_printf(message, " [%s]", finding->rule->shown.name);
    }
    if (words.failed)
        source_fail_memory(&exchange->source);
    buffer_free(&words);
}

void warn_of_lost_nodes(struct exchange *exchange, const osfilter_pod *pod,
                        const struct assessment *assessment, struct additions additions)
{
    if (!pod->is_daemon_set_template) /* saves time */
        return;
    struct buffer words = { 0 };
    if (describe_lost_nodes(&words, pod, assessment, platforms_left(assessment, additions)))
        put_plain(start(exchange, exchange->is_dry_run ? "osfilter: after that, " : "osfilter: "),
                  buffer_text(&words), LONGEST_FINDING);
    if (words.failed)
        source_fail_memory(&exchange->source);
    buffer_free(&words);
}

static void put_values(struct buffer *out, const char *const *names, unsigned values)
{
    for (unsigned left = values; left; left &= left - 1)
        buffer_printf(out, "%s\"%s\"", left == values ? "" : ", ", names[__builtin_ctz(left)]);
}

/* In HCL. A typed resource has blocks in snake case, where a manifest has the API's own fields. */
static void put_lines_to_add(struct buffer *out, struct additions wanted, bool is_typed)
{
    const char *between = "";
    if (wanted.pin.system || wanted.selected) {
        buffer_printf(out, "%s = {", is_typed ? "node_selector" : "nodeSelector");
        if (wanted.pin.system)
            buffer_printf(out, " \"" OS_LABEL "\" = \"%s\"%s", system_name(wanted.pin.system),
                          wanted.selected ? "," : "");
        buffer_puts(out, wanted.selected ? " \"" ARCH_LABEL "\" = " : "");
        put_values(out, architecture_names, wanted.selected);
        buffer_puts(out, " }");
        between = ", and ";
    }
    const struct exclusions exclusions = exclusions_in_terms(wanted);
    for (size_t kind = 0; kind < EXCLUSION_KINDS; kind++) {
        if (!exclusions.values[kind])
            continue;
        buffer_printf(out,
                      "%sin each required node affinity term { key = \"%s\", operator = \"NotIn\", "
                      "values = [",
                      between, excludables[kind].label);
        put_values(out, excludables[kind].values, exclusions.values[kind]);
        buffer_puts(out, "] }");
        between = ", and ";
    }
    for (unsigned left = wanted.tolerated; left; left &= left - 1, between = ", and ")
        buffer_printf(out,
                      "%sthe toleration { key = \"" ARCH_LABEL "\", value = \"%s\", "
                      "effect = \"NoSchedule\" }",
                      between, architecture_names[__builtin_ctz(left)]);
}

void warn_of_unwritten(struct exchange *exchange, struct additions wanted,
                       enum terraform_resource resource)
{
    const char *cause = resource ? "Terraform would replace it at every apply"
                                 : "it is too large for osfilter to give back what an update drops";
    put_lines_to_add(
        start(exchange, "osfilter does not add all that this needs, as %s: give it ", cause),
        wanted, resource == TYPED_RESOURCE);
}

void warn_of_stranding(struct exchange *exchange)
{
    start(exchange, "osfilter: what it added while the pod was gated leaves it no node, and "
                    "cannot be removed: create the pod again");
}

static void put_image(struct exchange *exchange, const struct image_use *use)
{
    struct buffer words = { 0 };
    describe_image(&words, use);
    put_plain(&exchange->reply->message, buffer_text(&words), LONGEST_FINDING);
    if (words.failed)
        source_fail_memory(&exchange->source);
    buffer_free(&words);
}

static void warn_of_caveat(struct exchange *exchange, const osfilter_pod *pod)
{
    for (size_t i = 0; i < pod_images_count(&pod->images); i++) {
        const struct image_use *use = pod_images_at(&pod->images, i);
        if (symbol_text(&use->strings[USE_CAVEAT]).len == 0)
            continue;
        struct buffer *message = start(exchange, "osfilter goes by an earlier answer for ");
        put_image(exchange, use);
        buffer_puts(message, ": ");
        put_senders_text(message, symbol_text(&use->strings[USE_CAVEAT]));
        return;
    }
}

void warn_of_unread_images(struct exchange *exchange, const osfilter_pod *pod,
                           architecture_set withheld)
{
    warn_of_caveat(exchange, pod);
    size_t count = 0;
    for (size_t i = 0; i < pod_images_count(&pod->images); i++) {
        const struct image_use *use = pod_images_at(&pod->images, i);
        if (image_use_is_read(use) || count++ > 0)
            continue;
        struct buffer *message = start(exchange, "osfilter does not know the platform of ");
        put_image(exchange, use);
        buffer_puts(message, ": ");
        put_senders_text(message, use->is_missing ? text_of("it has not been read yet")
                                                  : symbol_text(&use->strings[USE_ERROR]));
    }
    if (count > 1)
        start(exchange, "nor that of %zu more", count - 1);
    char taints[EXCLUSIONS_TEXT_SIZE];
    if (count > 0 && withheld)
        start(exchange, "so it gives no toleration for %s",
              tolerations_format(withheld, taints).data);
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
        else if (!exclusions_are_empty(change->removed) ||
                 !text_equal(found.arch_selector, wanted.arch_selector))
            start(exchange, "%s remove the exclusions that it added", lead);
    }
    if (is_worth_telling(exchange, found.tolerated, wanted.tolerated)) {
        if (wanted.tolerated.data)
            start(exchange, "%s tolerate the taint %.*s (image)", lead,
                  TEXT_ARGS(wanted.tolerated));
        else if (change->tolerations_removed)
            start(exchange, "%s remove the toleration that it added", lead);
    }
}
