#include "cli/inventory/describe.h"

#include "cli/inventory/findings.h"
#include "cli/util/terminal.h"

struct text embedded_path(const struct inventory *inventory, const struct workload *workload)
{
    struct text path = pooled_text(inventory, workload->pod_path);
    bool is_embedded = workload->is_custom && path.len > 0 && !text_is(path, "spec.template.");
    return (struct text){ path.data, is_embedded ? path.len - 1 : 0 };
}

void put_workload_name(struct buffer *out, const struct inventory *inventory,
                       const struct workload *workload)
{
    const struct identity *self = &workload->self;
    put_printable(out,
                  self->kind.len > 0 ? pooled_text(inventory, self->kind) : text_of("workload"));
    buffer_putc(out, ' ');
    if (workload->namespace.len > 0) {
        put_printable(out, pooled_text(inventory, workload->namespace));
        buffer_putc(out, '/');
    }
    put_printable(out,
                  self->name.len > 0 ? pooled_text(inventory, self->name) : text_of("<unnamed>"));
    struct text path = embedded_path(inventory, workload);
    if (path.len > 0) {
        buffer_puts(out, " at ");
        put_printable(out, path);
    }
    if (workload->origin.len > 0) {
        buffer_puts(out, " (from ");
        put_printable(out, pooled_text(inventory, workload->origin));
        buffer_putc(out, ')');
    }
}

static void describe_conflict(const struct inventory *inventory, const struct workload *workload,
                              struct buffer *out)
{
    const struct placement *placement = &workload->placement;
    struct text path = pooled_text(inventory, workload->pod_path);
    struct text class = pooled_text(inventory, workload->runtime_class);
    struct text unknown = pooled_text(inventory, placement->unknown_os);
    const char *not_linux = placement->linux_ruled_out_by,
               *not_windows = placement->windows_ruled_out_by;
    buffer_puts(out, "it runs on no OS: ");
    if (placement->contested_label.len > 0) {
        buffer_printf(out, "%.*sspec.nodeSelector and RuntimeClass %.*s differ on %.*s",
                      TEXT_ARGS(path), TEXT_ARGS(class),
                      TEXT_ARGS(pooled_text(inventory, placement->contested_label)));
        return;
    }
    if (strcmp(not_linux, not_windows) == 0)
        buffer_printf(out, "%.*s%s rules out both linux and windows", TEXT_ARGS(path), not_linux);
    else
        buffer_printf(out, "%.*s%s rules out linux, and %.*s%s rules out windows", TEXT_ARGS(path),
                      not_linux, TEXT_ARGS(path), not_windows);
    if (class.len > 0 && !workload->lacks_runtime_class)
        buffer_printf(out, " (with the selector of RuntimeClass %.*s)", TEXT_ARGS(class));
    if (unknown.len > 0)
        buffer_printf(out, "; it asks for \"%.*s\", and nodes say linux or windows, in lower case",
                      TEXT_ARGS(text_clip(unknown, 64)));
}

static void describe_unpinned(const struct inventory *inventory, const struct placement *placement,
                              struct buffer *out)
{
    static const struct {
        const char *cause;
        const char *words;
    } causes[] = {
        { "default-os", "; its OS is assumed from --default-os" },
        { "host-process", "; hostProcess needs windows" },
        { "node-name", "; no OS is assumed, as it has a nodeName" },
        { "daemon-pod", "; no OS is assumed, as a DaemonSet owns it" },
        { "runtime-class", "; no OS is assumed, as it has a RuntimeClass" },
        { "image", "; no OS is assumed, as its images decide" },
    };

    buffer_puts(out,
                "it has no OS selector, so it can be scheduled on both linux and windows nodes");
    for (size_t i = 0; i < COUNT_OF(causes); i++)
        if (strcmp(placement->guess_cause, causes[i].cause) == 0)
            buffer_puts(out, causes[i].words);
    if (placement->windows_hint)
        buffer_printf(out, "; no OS is assumed, as \"%s\" in it hints at windows",
                      placement->windows_hint);
    struct text label = pooled_text(inventory, placement->other_label);
    if (strcmp(placement->guess_cause, "other-selector") == 0)
        buffer_printf(out,
                      "; no OS is assumed, as it selects on %.*s, which may mean one (if it "
                      "does not, give --neutral-label %.*s)",
                      TEXT_ARGS(label), TEXT_ARGS(label));
}

static void describe_not_scheduled(const struct inventory *inventory,
                                   const struct workload *workload, struct buffer *out)
{
    const struct placement *placement = &workload->placement;
    osfilter_systems refusing = placement->schedulable & ~placement->admitted;
    const char *field = refusing == OSFILTER_LINUX ? placement->linux_ruled_out_by
                                                   : placement->windows_ruled_out_by;
    if (strcmp(field, "spec.runtimeClassName") == 0)
        buffer_printf(out,
                      "its controller makes pods for %s nodes, where RuntimeClass %.*s keeps "
                      "them Pending: a DaemonSet needs the selector in its own template",
                      system_name(refusing),
                      TEXT_ARGS(pooled_text(inventory, workload->runtime_class)));
    else
        buffer_printf(out, "it can be scheduled on %s nodes, whose kubelet refuses it for %.*s%s",
                      system_name(refusing), TEXT_ARGS(pooled_text(inventory, workload->pod_path)),
                      field);
    if (!placement->pin)
        buffer_puts(out, "; no OS is assumed, as it may be meant for a windows kubelet before "
                         "1.34, which runs it");
}

/* From "KEY=V,V;KEY=V". */
static void put_exclusions(struct text excluded, struct buffer *out)
{
    buffer_puts(out, "; require the node affinity ");
    for (size_t i = 0; i < excluded.len; i++) {
        char c = excluded.data[i];
        if (c == '=' || c == ',' || c == ';')
            buffer_puts(out, c == '=' ? " NotIn [" : c == ',' ? ", " : "] and ");
        else
            buffer_putc(out, c);
    }
    buffer_putc(out, ']');
}

static void describe_image_finding(const struct inventory *inventory,
                                   const struct placement *placement, struct buffer *out)
{
    const char *system = system_name(placement->ruled_out_by_images);
    if (placement->image_rule == RULE_IMAGE_CONFLICT)
        buffer_puts(out, "it can be scheduled only where its images cannot all run");
    else
        buffer_printf(out, "it can be scheduled on %s%snodes where its images cannot run",
                      system ? system : "", system ? " " : "");
    buffer_printf(out, ": %.*s", TEXT_ARGS(pooled_text(inventory, placement->unfit_image)));
    if (placement->excluded.len > 0)
        put_exclusions(pooled_text(inventory, placement->excluded), out);
}

void describe_finding(const struct inventory *inventory, const struct workload *workload,
                      enum rule rule, struct buffer *out)
{
    if (rule == RULE_CONFLICT)
        describe_conflict(inventory, workload, out);
    else if (rule == RULE_UNPINNED)
        describe_unpinned(inventory, &workload->placement, out);
    else if (rule == RULE_NOT_SCHEDULED)
        describe_not_scheduled(inventory, workload, out);
    else
        describe_image_finding(inventory, &workload->placement, out);
}
