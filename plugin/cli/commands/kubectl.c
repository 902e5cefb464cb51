/* kubectl osfilter: the same program under another name, whose commands read the live cluster. */
#include "cli/commands/command.h"
#include "cli/live/live.h"
#include "cli/util/terminal.h"

#define ON_PLATFORMS \
    "The platforms are those of the cluster's Nodes, unless you give --platforms.\n"

static const struct cluster_command {
    const char *name;
    enum exit_status (*run)(struct host *host, int argc, char **argv);
    enum live_input input;
    struct usage usage;
} cluster_commands[] = {
    { "why",
      pods_command,
      LIVE_SUBJECT,
      { "kubectl osfilter why", "POD",
        "Explains a pod, or a workload as in deploy/web: where it is, what fits, and what to "
        "do.\n" ON_PLATFORMS,
        .examples = "  kubectl osfilter why web-5d9c7b6f4-x2k8p -n shop\n"
                    "  kubectl osfilter why deploy/web\n" } },
    { "pods",
      pods_command,
      LIVE_PODS,
      { "kubectl osfilter pods", NULL,
        "Finds pods that are on a wrong node, fit no node, or could land on a wrong "
        "one.\n" ON_PLATFORMS,
        .examples = "  kubectl osfilter pods -A --fail-on unpinned\n" } },
    { "check",
      check_command,
      LIVE_WORKLOADS,
      { "kubectl osfilter check", NULL,
        "Finds workloads that could land on a wrong platform.\n" ON_PLATFORMS,
        .examples = "  kubectl osfilter check -A --platforms nodes,linux/arm64\n" } },
    { "plan",
      plan_command,
      LIVE_WORKLOADS,
      { "kubectl osfilter plan", NULL,
        "Says how much can move to a platform, what blocks the rest, and what to rebuild first.\n",
        .examples = "  kubectl osfilter plan -A --to linux/arm64\n"
                    "  kubectl osfilter plan -A --to linux/arm64 --owner-label team -o html > "
                    "plan.html\n" } },
    { "nodes",
      nodes_command,
      LIVE_NODES,
      { "kubectl osfilter nodes", NULL,
        "Reports the OS, distribution and version that each node runs.\n",
        .examples = "  kubectl osfilter nodes -o wide\n" } },
};

static bool check_operands(const struct cluster_command *command, struct operands operands)
{
    if (command->input == LIVE_SUBJECT)
        return operands.count == 1 || operands.count == 2 ||
               flags_complain(&command->usage, "why takes one pod or workload, as NAME, "
                                               "NAMESPACE/NAME or KIND/NAME");
    return operands.count == 0 ||
           flags_complain(&command->usage, "%s reads the cluster, and takes no \"%s\"",
                          command->name, operands.items[0]);
}

enum parsed parse_for_cluster(struct host *host, struct usage usage, int argc, char **argv)
{
    const struct cluster_command *command = host->cluster_command;
    usage.command = command->usage.command;
    usage.operands = command->usage.operands;
    usage.description = command->usage.description;
    usage.examples = command->usage.examples;
    usage.names_itself = true;
    usage.flags[COUNT_OF(usage.flags) - 2] = host->live->flags.table;

    const char *first = flags_first_operand(&usage, argc, argv);
    if (!first || strcmp(first, command->name) != 0) {
        host->cluster_command = NULL;
        return PARSED_BADLY;
    }
    const enum parsed parsed = flags_parse(&usage, argc, argv, &host->operands);
    return parsed != PARSED || check_operands(command, host->operands) ? parsed : PARSED_BADLY;
}

static void list_commands(struct buffer *out)
{
    for (size_t i = 0; i < COUNT_OF(cluster_commands); i++) {
        const char *description = cluster_commands[i].usage.description;
        buffer_printf(out, "  %-7s%.*s\n", cluster_commands[i].name,
                      (int)strcspn(description, "\n"), description);
    }
    buffer_puts(out, "\nExit status: 0 fine, 1 the answer is no, 2 bad usage, a failed fetch or an "
                     "unread image.\n");
}

static enum exit_status run_without_command(const struct live *live, int argc, char **argv)
{
    const struct usage usage = {
        .command = "kubectl osfilter",
        .operands = "COMMAND",
        .description = "Runs osfilter on the live cluster.\n\n"
                       "Commands, each with its own --help:\n",
        .describe_more = list_commands,
        .examples = "  kubectl osfilter why POD -n shop\n"
                    "  kubectl osfilter pods -A\n",
        .flags = { live->flags.table },
    };

    const char *first = flags_first_operand(&usage, argc, argv);
    char *help[] = { argv[0], "--help", NULL };
    struct operands none;
    enum parsed parsed = PARSED_BADLY;
    if (!first)
        parsed = flags_parse(&usage, argc, argv, &none);
    else if (strcmp(first, "help") == 0)
        parsed = flags_parse(&usage, 2, help, &none);
    else
        flags_complain(&usage, "unknown command \"%s\"; try why, pods, nodes, check or plan",
                       first);
    if (parsed == PARSED)
        flags_complain(&usage, "no command given; try why, pods, nodes, check or plan");
    return parsed == PARSED_HELP ? EXIT_FINE : EXIT_BAD_INPUT;
}

/* Flags may come before the command, and only its own table says which of them take a value. So each
 * command looks in turn for its name. */
enum exit_status kubectl_command(struct host *host, int argc, char **argv)
{
    struct live live = { 0 };
    enum exit_status status = EXIT_BAD_INPUT;
    kubectl_flags_init(&live.flags);
    host->live = &live;
    for (size_t i = 0; !host->cluster_command && i < COUNT_OF(cluster_commands); i++) {
        host->cluster_command = &cluster_commands[i];
        live.input = cluster_commands[i].input;
        status = cluster_commands[i].run(host, argc, argv);
    }
    if (!host->cluster_command)
        status = run_without_command(&live, argc, argv);
    live_release(&live);
    host->live = NULL;
    return status;
}
