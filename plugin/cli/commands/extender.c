/* osfilter extender: carries kube-scheduler's requests to the library, with the cached nodes. */
#include <errno.h>
#include <stdlib.h>

#include "cli/commands/command.h"
#include "cli/extender/extender.h"
#include "common/bounds.h"

#define DEFAULT_LISTEN "127.0.0.1:8888"

static bool parse_size(const char *text, size_t *size)
{
    static const char *const units[] = { "", "Ki", "Mi", "Gi" };
    char *unit;
    errno = 0;
    unsigned long long number = strtoull(text, &unit, 10);
    for (size_t i = 0; i < COUNT_OF(units) && ascii_is_digit(text[0]) && errno == 0; i++)
        if (strcmp(unit, units[i]) == 0)
            return number > 0 && !__builtin_mul_overflow(number, (size_t)1 << 10 * i, size);
    return false;
}

enum exit_status extender_command(struct host *host, int argc, char **argv)
{
    struct extender_settings settings = { { .listen = DEFAULT_LISTEN }, DEFAULT_MAX_EXTENDER_BODY };
    struct server_flags shared = server_flags(&settings.server);
    bool is_in_cluster = false;
    const char *max_body_flag = NULL;
    const struct flag flags[] = {
        { "kubeconfig", "FILE", "list and watch the nodes of this cluster",
          .string = &settings.kubeconfig },
        { "in-cluster", NULL, "the same, with the pod's service account", .on = &is_in_cluster },
        { "nodes", "FILE", "take fixed nodes from a file; repeatable",
          .strings = &settings.node_files },
        { "max-body", "SIZE", "the largest request, in bytes or as in 256Mi",
          .string = &max_body_flag },
        { 0 },
    };
    const struct usage usage = {
        .command = "osfilter extender",
        .description =
            "Serves kube-scheduler's POST /filter and /preempt, and GET /healthz, /readyz and\n"
            "/metrics, on " DEFAULT_LISTEN " by default. Give one source of nodes.\n",
        .examples = "  osfilter extender --kubeconfig /etc/kubernetes/scheduler.conf\n"
                    "  osfilter extender --in-cluster --default-os linux --dry-run\n",
        .flags = { flags, shared.list },
    };

    if (command_start(host, usage, WITH_GUESS, argc, argv)) {
        if ((settings.kubeconfig != NULL) + is_in_cluster + (settings.node_files.len > 0) != 1)
            flags_complain(&usage, "give one of --kubeconfig, --in-cluster and --nodes");
        else if (max_body_flag && !parse_size(max_body_flag, &settings.max_body))
            flags_complain(&usage, "--max-body takes a size such as 256Mi, not \"%s\"",
                           max_body_flag);
        else if (extender_run(&host->lib, &host->options, &settings))
            host->status = EXIT_FINE;
    }
    buffer_free(&settings.node_files);
    return host->status;
}
