/* osfilter webhook: carries the API server's admission reviews to the library. */
#include "cli/commands/command.h"
#include "cli/server/metrics.h"
#include "cli/server/server.h"
#include "cli/util/terminal.h"
#include "common/bounds.h"

#define DEFAULT_LISTEN "127.0.0.1:8443"

struct webhook {
    const struct plugin *lib;
    const osfilter_options *options;
    uint32_t flags;
};

static struct metric reviews =
    METRIC("osfilter_webhook_reviews_total", "What became of each pod or DaemonSet, and why.",
           "outcome", "cause");

static osfilter_status post_review(void *context, struct text body, osfilter_reply **out,
                                   osfilter_error *error)
{
    const struct webhook *webhook = context;
    const struct plugin *lib = webhook->lib;
    osfilter_status status =
        lib->admission_review(body.data, body.len, webhook->options, webhook->flags, out, error);
    if (status != OSFILTER_OK)
        return status;

    /* A warning on a controller's pod is shown to nobody, so it is logged too. */
    counter_add(&reviews, LABELS(lib->reply_outcome(*out), lib->reply_cause(*out)), 1);
    if (lib->reply_message(*out)[0])
        inform("%s %s: %s", lib->reply_outcome(*out), lib->reply_subject(*out),
               lib->reply_message(*out));
    return OSFILTER_OK;
}

static void write_metrics(void *context, struct buffer *out)
{
    (void)context;
    counter_write(&reviews, out);
}

enum exit_status webhook_command(struct host *host, int argc, char **argv)
{
    static const struct route routes[] = { { "/mutate", post_review }, { 0 } };

    struct server_options options = { .listen = DEFAULT_LISTEN };
    struct server_flags shared = server_flags(&options);
    bool denies_conflicts = false;
    const struct flag flags[] = {
        { "deny-conflicts", NULL, "refuse a pod that runs on no OS, rather than warn",
          .on = &denies_conflicts },
        { 0 },
    };
    const struct usage usage = {
        .command = "osfilter webhook",
        .description =
            "A mutating admission webhook that gives single-OS pods and DaemonSets a "
            "nodeSelector.\n"
            "Serves POST /mutate, and GET /healthz, /readyz and /metrics, on " DEFAULT_LISTEN
            " by\n"
            "default. The API server calls a webhook over TLS only.\n",
        .examples = "  osfilter webhook --listen :8443 --tls-cert tls.crt --tls-key tls.key\n",
        .flags = { flags, shared.list },
    };
    if (!command_start(host, usage, WITH_GUESS, argc, argv))
        return host->status;

    struct webhook webhook = {
        .lib = &host->lib,
        .options = &host->options,
        .flags = (options.is_dry_run ? OSFILTER_DRY_RUN : 0U) |
                 (denies_conflicts ? OSFILTER_DENY_CONFLICTS : 0U),
    };
    const struct service service = {
        .lib = webhook.lib,
        .routes = routes,
        .context = &webhook,
        .max_body = MAX_WEBHOOK_BODY,
        .ordinary_body = ORDINARY_WEBHOOK_BODY,
        .write_metrics = write_metrics,
    };
    /* These are worth an alert, which needs to see them rise from 0. */
    counter_add(&reviews, LABELS("unreadable", ""), 0);
    counter_add(&reviews, LABELS("conflict", denies_conflicts ? "denied" : "warned"), 0);

    server_prepare_process();
    return server_run(&options, &service) ? EXIT_FINE : EXIT_BAD_INPUT;
}
