/* osfilter webhook: carries the API server's admission reviews to the library. */
#include <stdlib.h>

#include "cli/commands/command.h"
#include "cli/server/metrics.h"
#include "cli/server/server.h"
#include "cli/util/terminal.h"
#include "cli/webhook/review.h"
#include "common/bounds.h"

#define DEFAULT_LISTEN "127.0.0.1:8443"
#define DEFAULT_TAG_TTL "300"

static struct metric reviews =
    METRIC("osfilter_webhook_reviews_total", "What became of each pod or DaemonSet, and why.",
           "outcome", "cause");

static osfilter_status post_review(void *context, const struct posted *posted, osfilter_reply **out,
                                   osfilter_error *error)
{
    struct webhook *webhook = context;
    const struct plugin *lib = webhook->lib;
    osfilter_status status = webhook_review(webhook, posted, out, error);
    if (status != OSFILTER_OK)
        return status;

    /* A warning on a controller's pod is shown to nobody, so it is logged too. */
    counter_add(&reviews, LABELS(lib->reply_outcome(*out), lib->reply_cause(*out)), 1);
    if (lib->reply_message(*out)[0])
        inform("%s %s: %s", lib->reply_outcome(*out), lib->reply_subject(*out),
               lib->reply_message(*out));
    return OSFILTER_OK;
}

static void await_turn(void *context, size_t body_len)
{
    struct webhook *webhook = context;
    slots_await_turn(&webhook->slots, body_len);
}

static void write_metrics(void *context, struct buffer *out)
{
    struct webhook *webhook = context;
    counter_write(&reviews, out);
    if (webhook->lookups) {
        lookups_write_metrics(webhook->lookups, out);
        waiting_write_metrics(&webhook->waiting, out);
    }
    if (webhook->pull_secrets)
        pull_secrets_write_metrics(out);
}

struct image_flags {
    bool reads_pull_secrets;
    const char *kubeconfig;
    const char *tag_ttl;
};

static bool start_images(struct webhook *webhook, const struct host *host,
                         const struct usage *usage, const struct image_flags *flags)
{
    char *end;
    long tag_seconds = strtol(flags->tag_ttl, &end, 10);
    if (*end || tag_seconds < 1 || tag_seconds > MAX_TAG_SECONDS)
        return flags_complain(usage, "--tag-ttl takes seconds, from 1 to %d, not \"%s\"",
                              MAX_TAG_SECONDS, flags->tag_ttl);
    if (flags->kubeconfig && !flags->reads_pull_secrets)
        return flags_complain(usage, "--kubeconfig needs --pull-secrets");
    if (!host->reads_images)
        return !flags->reads_pull_secrets || flags_complain(usage, "--pull-secrets needs --images");

    struct registry *registry = host->images.registry;
    webhook->lookups = lookups_new(registry, (double)tag_seconds);
    if (flags->reads_pull_secrets)
        webhook->pull_secrets = pull_secrets_open(flags->kubeconfig, registry_cache(registry));
    return had_memory_since(0) && (!flags->reads_pull_secrets || webhook->pull_secrets);
}

enum exit_status webhook_command(struct host *host, int argc, char **argv)
{
    static const struct route routes[] = { { "/mutate", post_review }, { 0 } };

    struct server_options options = { .listen = DEFAULT_LISTEN };
    struct server_flags shared = server_flags(&options);
    bool denies_conflicts = false;
    struct image_flags images = { .tag_ttl = DEFAULT_TAG_TTL };
    const struct flag flags[] = {
        { "deny-conflicts", NULL, "refuse a pod that runs on no OS, rather than warn",
          .on = &denies_conflicts },
        { "allow-registry", "HOST", "this host may have a private address; repeatable",
          .strings = &host->registry_options.allowed_hosts },
        { "pull-secrets", NULL, "read pods' imagePullSecrets from the API server",
          .on = &images.reads_pull_secrets },
        { "kubeconfig", "FILE", "for that, in place of the service account",
          .string = &images.kubeconfig },
        { "tag-ttl", "SECONDS", "how long a tag's answer is used; " DEFAULT_TAG_TTL " by default",
          .string = &images.tag_ttl },
        { 0 },
    };
    const struct usage usage = {
        .command = "osfilter webhook",
        .description =
            "A mutating admission webhook that gives single-OS pods and DaemonSets a "
            "nodeSelector.\n"
            "With --images it also keeps them off the platforms that their images are not built "
            "for.\n"
            "Serves POST /mutate, and GET /healthz, /readyz and /metrics, on " DEFAULT_LISTEN
            " by\n"
            "default. The API server calls a webhook over TLS only.\n",
        .examples = "  osfilter webhook --listen :8443 --tls-cert tls.crt --tls-key tls.key\n",
        .flags = { flags, shared.list },
    };
    host->registry_options.is_multi_tenant = true;
    if (!command_start(host, usage, WITH_GUESS | WITH_IMAGES | WITH_PLATFORMS, argc, argv))
        return host->status;

    struct webhook webhook = {
        .lib = &host->lib,
        .options = &host->options,
        .flags = (options.is_dry_run ? OSFILTER_DRY_RUN : 0U) |
                 (denies_conflicts ? OSFILTER_DENY_CONFLICTS : 0U),
        .waiting = WAITING_ROOM_INITIALIZER,
    };
    const struct service service = {
        .lib = webhook.lib,
        .routes = routes,
        .context = &webhook,
        .max_body = MAX_WEBHOOK_BODY,
        .ordinary_body = ORDINARY_WEBHOOK_BODY,
        .connection_buffer = WEBHOOK_CONNECTION_BUFFER,
        .await_turn = await_turn,
        .write_metrics = write_metrics,
    };
    /* These are worth an alert, which needs to see them rise from 0. */
    counter_add(&reviews, LABELS("unreadable", ""), 0);
    if (host->reads_images)
        counter_add(&reviews, LABELS("conflict", "image"), 0);
    if (host->options.platforms)
        counter_add(&reviews, LABELS("conflict", "no-platform"), 0);
    counter_add(&reviews, LABELS("conflict", denies_conflicts ? "denied" : "warned"), 0);

    server_prepare_process();
    slots_start(&webhook.slots, webhook.lib);
    bool has_served =
        start_images(&webhook, host, &usage, &images) && server_run(&options, &service);
    slots_release(&webhook.slots);
    lookups_free(webhook.lookups);
    pull_secrets_close(webhook.pull_secrets);
    return has_served ? EXIT_FINE : EXIT_BAD_INPUT;
}
