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

const char *caution_about_images(const struct inventory *inventory)
{
    const osfilter_platforms *list = inventory->options->platforms;
    if (!list || !inventory->lib->platforms_name(list, 1, NULL))
        return NULL;
    if (!inventory->images)
        return "Images were not read, so their platforms were not judged: add --require-images.";
    if (inventory->has_replaced_images)
        return "A kustomization replaces images. Check those too: kustomize build FOLDER | "
               "osfilter check -";
    return NULL;
}

/* With a list, a finding opens with these platforms, and this is then true. */
static bool open_with(const struct inventory *inventory, osfilter_platform_set platforms,
                      struct buffer *out)
{
    const osfilter_platforms *list = inventory->options->platforms;
    if (list && platforms)
        put_platforms(out, inventory->lib, list, platforms);
    return list && platforms;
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

static void describe_unpinned(const struct inventory *inventory, const struct workload *workload,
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
        { "namespace-selector", "; no OS is assumed, as its namespace selects nodes" },
    };

    const struct placement *placement = &workload->placement;
    const osfilter_platform_set all = placement->platforms_schedulable;
    if (open_with(inventory, placement->pin ? all & ~placement->platforms_left : all, out))
        buffer_printf(out, " may not %srun it, and it has no OS selector",
                      placement->pin ? "" : "all ");
    else if (workload->has_node_name)
        buffer_puts(out,
                    "it has no OS selector, and the node that it names may run linux or windows");
    else
        buffer_puts(
            out, "it has no OS selector, so it can be scheduled on both linux and windows nodes");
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

/* Where no OS refuses it, a DaemonSet's class selects an architecture or a build. */
static const char *refusing_field(const struct placement *placement)
{
    const osfilter_systems refusing = placement->schedulable & ~placement->admitted;
    const char *field = refusing & OSFILTER_LINUX     ? placement->linux_ruled_out_by
                        : refusing & OSFILTER_WINDOWS ? placement->windows_ruled_out_by
                                                      : NULL;
    return field && strcmp(field, "spec.runtimeClassName") != 0 ? field : NULL;
}

static void describe_not_scheduled(const struct inventory *inventory,
                                   const struct workload *workload, struct buffer *out)
{
    const struct placement *placement = &workload->placement;
    const char *field = refusing_field(placement);
    const char *system = system_name(placement->schedulable & ~placement->admitted);
    const struct text path = pooled_text(inventory, workload->pod_path);
    if (open_with(inventory, placement->platforms_schedulable & ~placement->platforms_admitted,
                  out))
        buffer_puts(out, field ? " nodes refuse it" : " nodes are given its pods, but ");
    else
        buffer_printf(out,
                      field ? "it can be scheduled on %s nodes, whose kubelet refuses it"
                            : "its controller makes pods for %s nodes, where ",
                      system);
    if (!field) {
        buffer_printf(out,
                      "RuntimeClass %.*s keeps them Pending: a DaemonSet needs the selector in its "
                      "own template",
                      TEXT_ARGS(pooled_text(inventory, workload->runtime_class)));
        return;
    }
    buffer_printf(out, " for %.*s%s", TEXT_ARGS(path), field);
    buffer_puts(out, placement->platforms_schedulable ? ", and it can be scheduled there" : "");
    if (!placement->pin)
        buffer_puts(out, "; no OS is assumed, as it may be meant for a windows kubelet before "
                         "1.34, which runs it");
}

static void describe_no_platform(const struct inventory *inventory, const struct workload *workload,
                                 struct buffer *out)
{
    const struct placement *placement = &workload->placement;
    const char *field = placement->platforms_schedulable ? refusing_field(placement) : NULL;
    const struct text class = pooled_text(inventory, workload->runtime_class);
    open_with(inventory, ALL_PLATFORMS, out);
    buffer_puts(out, " nodes cannot run it, and the cluster has no others: ");
    if (field)
        buffer_printf(out, "it is refused for %.*s%s",
                      TEXT_ARGS(pooled_text(inventory, workload->pod_path)), field);
    else if (class.len > 0 && !workload->lacks_runtime_class)
        buffer_printf(out, "with RuntimeClass %.*s, it selects another platform", TEXT_ARGS(class));
    else
        buffer_puts(out, "its nodeSelector or node affinity selects another platform");
    if (placement->pin && placement->platforms_schedulable)
        buffer_puts(out, workload->is_daemon_set
                             ? "; with a selector, it would make no pods there"
                             : "; with a selector, it would wait for a node that it fits");
}

static void describe_image_finding(const struct inventory *inventory,
                                   const struct placement *placement, struct buffer *out)
{
    const char *system = system_name(placement->ruled_out_by_images);
    const bool is_conflict = placement->image_rule == RULE_IMAGE_CONFLICT;
    const bool has_list =
        open_with(inventory, placement->platforms_admitted & ~placement->platforms_fitting, out);
    if (has_list)
        buffer_printf(out, " nodes cannot run its images, and it can be scheduled %s",
                      is_conflict ? "on no others" : "there");
    else if (is_conflict)
        buffer_puts(out, "it can be scheduled only where its images cannot all run");
    else
        buffer_printf(out, "it can be scheduled on %s%snodes where its images cannot run",
                      system ? system : "", system ? " " : "");
    buffer_printf(out, ": %.*s", TEXT_ARGS(pooled_text(inventory, placement->unfit_images)));

    if (!has_list)
        put_selector_words(out, (struct selector_lines){
                                    .excluded = pooled_text(inventory, placement->excluded) });
    if (placement->needs_choice && has_list) {
        buffer_puts(out, "; no one selector names just ");
        open_with(inventory, placement->platforms_fitting & placement->platforms_left, out);
        buffer_puts(out, ", so choose among those, or give each a node affinity term");
    } else if (placement->needs_choice) {
        buffer_puts(out, "; no one selector names just those platforms, so choose an OS");
    }
}

static void describe_doubt(const struct inventory *inventory, const struct placement *placement,
                           struct buffer *out)
{
    buffer_puts(out, open_with(inventory, placement->platforms_doubted, out)
                         ? " nodes may not run its images, and it can be scheduled there"
                         : "it can be scheduled on an architecture where its images may not run");
    buffer_printf(out, ": %.*s", TEXT_ARGS(pooled_text(inventory, placement->doubt)));
}

void describe_finding(const struct inventory *inventory, const struct workload *workload,
                      enum rule rule, struct buffer *out)
{
    if (rule == RULE_CONFLICT)
        describe_conflict(inventory, workload, out);
    else if (rule == RULE_NO_PLATFORM)
        describe_no_platform(inventory, workload, out);
    else if (rule == RULE_UNPINNED)
        describe_unpinned(inventory, workload, out);
    else if (rule == RULE_NOT_SCHEDULED)
        describe_not_scheduled(inventory, workload, out);
    else if (rule == RULE_IMAGE_DOUBTFUL)
        describe_doubt(inventory, &workload->placement, out);
    else
        describe_image_finding(inventory, &workload->placement, out);
}
