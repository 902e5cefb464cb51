/* osfilter plan: how much can move to a platform, and what to rebuild first. */
#include "cli/commands/command.h"
#include "cli/inventory/collect.h"
#include "cli/inventory/describe.h"
#include "cli/inventory/not_rendered.h"
#include "cli/live/live.h"
#include "cli/plan/limits.h"
#include "cli/plan/newer_tags.h"
#include "cli/plan/print.h"
#include "cli/util/memory.h"
#include "cli/util/terminal.h"

struct plan_flags {
    const char *to;
    const char *output;
    bool allow_empty;
};

static struct flag_list own_flags(struct plan_flags *flags, struct weighing *weighing,
                                  struct walk *walk)
{
    return (struct flag_list){ {
        { "to", "PLATFORM", "as in linux/arm64 or windows/amd64:10.0.20348", .string = &flags->to },
        { "output", "text|wide|json|html", "the format", 'o', .string = &flags->output },
        { "owner-label", "KEY", "the label that names an owner, on a workload or its Namespace",
          .string = &weighing->owner_label },
        exclude_flag(walk),
        { "allow-empty", NULL, "finding no workload is no error", .on = &flags->allow_empty },
    } };
}

bool plan_has_flag(struct text name)
{
    return flags_find(
        own_flags(&(struct plan_flags){ 0 }, &(struct weighing){ 0 }, &(struct walk){ 0 }).flags,
        name);
}

static bool set_destination(struct host *host, const struct usage *usage, const char *to,
                            osfilter_platforms **list)
{
    if (!to)
        return flags_complain(usage, "give the platform to move to, as in --to linux/arm64");
    osfilter_error error;
    const osfilter_status status =
        memory_note(host->lib.platforms_parse(to, strlen(to), list, &error));
    host->options.destination = *list;
    if (status == OSFILTER_ERROR_NO_NODES)
        return settings_complain(&host->settings, usage, to, "to takes one platform, not nodes");
    return (status == OSFILTER_OK &&
            host->lib.options_check(&host->options, &error) == OSFILTER_OK) ||
           settings_complain(&host->settings, usage, to, "to: %s", error.message);
}

static bool print_plan(struct plan *plan, const char *output)
{
    const bool is_brief = strcmp(output, "text") == 0;
    if (!find_newer_tags(plan, is_brief ? REBUILDS_ON_ONE_SCREEN : SIZE_MAX))
        return false;
    if (is_brief || strcmp(output, "wide") == 0)
        return print_plan_text(plan, !is_brief);
    tell_limits(plan, tell_on_stderr, NULL);
    return strcmp(output, "json") == 0 ? print_plan_json(plan) : print_plan_html(plan);
}

static enum exit_status plan_move(const struct host *host, struct inventory *inventory,
                                  const struct plan_flags *flags)
{
    if (!collect(inventory, host->operands, (struct collect_options){ 0 }))
        return EXIT_BAD_INPUT;
    struct plan plan = { inventory, host->lib.platforms_name(host->options.destination, 0, NULL),
                         host->live ? host->live->session.namespace : NULL };
    bool is_complete = plan_make(&plan) && print_plan(&plan, flags->output) &&
                       inventory->walk.unreadable == 0 && !is_any_unrendered_reported(inventory);
    if (is_complete && plan.workloads.len == 0 && !flags->allow_empty)
        is_complete = complain("found no workload; if that is as it should be, give --allow-empty");
    plan_free(&plan);
    return is_complete ? EXIT_FINE : EXIT_BAD_INPUT;
}

enum exit_status plan_command(struct host *host, int argc, char **argv)
{
    struct plan_flags flags = { .output = "text" };
    struct weighing weighing = { 0 };
    struct inventory inventory = { &host->lib, &host->options, .lists_images = true,
                                   .platforms = &host->platforms, .weighing = &weighing };
    const struct flag_list own = own_flags(&flags, &weighing, &inventory.walk);
    const struct usage usage = {
        .command = "osfilter plan",
        .operands = "PATH...",
        .description =
            "Says how much of the requested CPU can move to a platform, what blocks the rest, "
            "whose\n"
            "that is, and which images to rebuild first. A PATH is as for check, or a dump of a "
            "cluster.\n"
            "It changes nothing, and exits with 2 if the answer is incomplete.\n" SETTINGS_HELP,
        .examples =
            "  osfilter plan --to linux/arm64 deploy/\n"
            "  osfilter plan --to linux/arm64 --owner-label team -o html deploy/ > plan.html\n"
            "  kubectl get all,nodes,namespaces -A -o json | osfilter plan --to linux/arm64 -\n",
        .flags = { own.flags },
    };

    osfilter_platforms *destination = NULL;
    if (command_start(host, usage,
                      WITH_SETTINGS | WITH_GUESS | WITH_IMAGES | WITH_REQUIRED_IMAGES |
                          WITH_PLATFORMS,
                      argc, argv) &&
        set_destination(host, &usage, flags.to, &destination) &&
        open_input(host, &usage, &inventory.walk)) {
        inventory.images = host->reads_images ? &host->images : NULL;
        list_unread_images(host);
        host->status = plan_move(host, &inventory, &flags);
    }
    inventory_free(&inventory);
    weighing_free(&weighing);
    if (destination)
        host->lib.platforms_free(destination);
    return host->status;
}
