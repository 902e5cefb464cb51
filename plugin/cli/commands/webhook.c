/* osfilter webhook: carries the API server's admission reviews to the library. */
#include <stdlib.h>

#include "cli/commands/command.h"
#include "cli/kube/access.h"
#include "cli/server/metrics.h"
#include "cli/server/server.h"
#include "cli/util/terminal.h"
#include "cli/webhook/review.h"
#include "common/bounds.h"
#include "common/labels.h"
#include "common/platform_names.h"

#define DEFAULT_LISTEN "127.0.0.1:8443"
#define DEFAULT_TAG_TTL "300"

static struct metric reviews =
    METRIC("osfilter_webhook_reviews_total", "What became of each pod or DaemonSet, and why.",
           "outcome", "cause");

static osfilter_status post_review(void *context, struct posted *posted, osfilter_reply **out,
                                   osfilter_error *error)
{
    struct webhook *webhook = context;
    const struct plugin *lib = webhook->lib;
    osfilter_status status = webhook_review(webhook, posted, out, error);
    if (status != OSFILTER_OK || !*out)
        return status;

    /* A warning on a controller's pod is shown to nobody, so it is logged too. */
    counter_add(&reviews, LABELS(lib->reply_outcome(*out), lib->reply_cause(*out)), 1);
    if (lib->reply_message(*out)[0])
        inform("%s %s: %s", lib->reply_outcome(*out), lib->reply_subject(*out),
               lib->reply_message(*out));
    return OSFILTER_OK;
}

static bool is_ready(void *context)
{
    struct webhook *webhook = context;
    return cluster_is_ready(&webhook->cluster);
}

static void write_metrics(void *context, struct buffer *out)
{
    struct webhook *webhook = context;
    counter_write(&reviews, out);
    cluster_write_metrics(&webhook->cluster, out);
    if (webhook->lookups) {
        lookups_write_metrics(webhook->lookups, out);
        waiting_write_metrics(&webhook->waiting, out);
    }
    if (webhook->pull_secrets)
        pull_secrets_write_metrics(out);
}

struct source_flags {
    bool watches_nodes;
    bool reads_pull_secrets;
    const char *kubeconfig;
    const char *tag_ttl;
};

/* Under an exact list the Nodes only settle doubts about images, so it can do without them. */
static bool should_watch_nodes(const struct host *host, const struct source_flags *flags)
{
    return host->platforms.needs_nodes ||
           (flags->watches_nodes && host->reads_images && !host->platforms.is_assumed &&
            (flags->kubeconfig || access_has_service_account()));
}

static bool check_flags(const struct host *host, const struct usage *usage,
                        const struct source_flags *flags)
{
    if (host->platforms.needs_nodes && !flags->watches_nodes)
        return flags_complain(usage, "with --watch-nodes=false, --platforms cannot have the entry "
                                     "nodes: give the list, which 'osfilter nodes' prints");
    if (flags->reads_pull_secrets && !host->reads_images)
        return flags_complain(usage, "--pull-secrets has no use with --images=false");
    if (flags->kubeconfig && !flags->reads_pull_secrets && !should_watch_nodes(host, flags))
        return flags_complain(usage, "--kubeconfig has no use here: it is for --pull-secrets, and "
                                     "for watching the Nodes under --platforms");
    return true;
}

static bool set_tolerated(struct host *host, const struct usage *usage, const struct buffer *given)
{
    struct buffer *names = &host->tolerated_architectures;
    if (given->len > 0 && !host->reads_images)
        return flags_complain(usage, "--tolerate-arch lets in only the pods whose images are read, "
                                     "so it has no use with --images=false");
    for (size_t i = 0; i < BUFFER_COUNT(given, const char *); i++) {
        const char *name = BUFFER_ITEMS(given, const char *)[i];
        const struct text meant = architecture_meant(text_of(name));
        if (!meant.data || !text_is(meant, name))
            return flags_complain(
                usage, "--tolerate-arch takes one value of " ARCH_LABEL ", such as %s, not \"%s\"",
                meant.data ? meant.data : "arm64", name);
        if (!buffer_append(names, &(osfilter_text){ meant.data, meant.len }, sizeof(osfilter_text)))
            return complain("out of memory");
    }
    host->options.tolerated_architectures = BUFFER_ITEMS(names, osfilter_text);
    host->options.tolerated_architecture_count = BUFFER_COUNT(names, osfilter_text);
    return true;
}

static void log_credentials(const struct host *host, const struct source_flags *flags)
{
    if (!host->reads_images)
        inform("no image is read, so a pod that names no platform may land on a wrong one");
    else if (flags->reads_pull_secrets)
        inform("private images need credentials, which pods' imagePullSecrets give");
    else if (host->registry_options.config_path)
        inform("private images need credentials, which %s gives",
               host->registry_options.config_path);
    else
        inform("private images need credentials, and their pods are not guarded without: give "
               "--registry-config or --pull-secrets");
}

static bool start_images(struct webhook *webhook, const struct host *host,
                         const struct usage *usage, const struct source_flags *flags)
{
    char *end;
    long tag_seconds = strtol(flags->tag_ttl, &end, 10);
    if (*end || tag_seconds < 1 || tag_seconds > MAX_TAG_SECONDS)
        return flags_complain(usage, "--tag-ttl takes seconds, from 1 to %d, not \"%s\"",
                              MAX_TAG_SECONDS, flags->tag_ttl);
    if (!host->reads_images)
        return true;

    struct registry *registry = host->images.registry;
    webhook->lookups = lookups_new(registry, (double)tag_seconds);
    if (flags->reads_pull_secrets)
        webhook->pull_secrets = pull_secrets_open(flags->kubeconfig, registry_cache(registry));
    return had_memory_since(0) && (!flags->reads_pull_secrets || webhook->pull_secrets);
}

static bool start_sources(struct webhook *webhook, const struct host *host,
                          const struct usage *usage, const struct source_flags *flags)
{
    if (!check_flags(host, usage, flags) || !start_images(webhook, host, usage, flags))
        return false;
    cluster_log_platforms(&webhook->cluster);
    log_credentials(host, flags);
    return !should_watch_nodes(host, flags) || cluster_watch(&webhook->cluster, flags->kubeconfig);
}

enum exit_status webhook_command(struct host *host, int argc, char **argv)
{
    static const struct route routes[] = { { "/mutate", post_review }, { 0 } };

    struct server_options options = { .listen = DEFAULT_LISTEN };
    struct server_flags shared = server_flags(&options);
    bool denies_conflicts = false;
    struct buffer tolerated = { 0 };
    struct source_flags sources = { .watches_nodes = true, .tag_ttl = DEFAULT_TAG_TTL };
    const struct flag flags[] = {
        { "deny-conflicts", NULL, "refuse a pod that runs on no OS, rather than warn",
          .on = &denies_conflicts },
        { "tolerate-arch", "ARCH", "let pods that run there past its taint; repeatable",
          .strings = &tolerated },
        { "allow-registry", "HOST", "this host may have a private address; repeatable",
          .strings = &host->registry_options.allowed_hosts },
        { "pull-secrets", NULL, "read pods' imagePullSecrets from the API server",
          .on = &sources.reads_pull_secrets },
        { "watch-nodes", NULL, "let the Nodes settle doubts under any list",
          .on = &sources.watches_nodes },
        { "kubeconfig", "FILE", "for those two, in place of the service account",
          .string = &sources.kubeconfig },
        { "tag-ttl", "SECONDS", "how long a tag's answer is used; " DEFAULT_TAG_TTL " by default",
          .string = &sources.tag_ttl },
        { 0 },
    };
    const struct usage usage = {
        .command = "osfilter webhook",
        .description =
            "A mutating admission webhook that gives single-OS pods and DaemonSets a "
            "nodeSelector.\n"
            "It also keeps them off the platforms that their images are not built for. With\n"
            "--platforms nodes it watches the Nodes, and guards their platforms.\n"
            "Serves POST /mutate, and GET /healthz, /readyz and /metrics, on " DEFAULT_LISTEN
            " by\n"
            "default. The API server calls a webhook over TLS only.\n",
        .examples = "  osfilter webhook --listen :8443 --tls-cert tls.crt --tls-key tls.key "
                    "--platforms nodes\n",
        .flags = { flags, shared.list },
    };
    host->registry_options.is_multi_tenant = true;
    const bool is_started =
        command_start(host, usage, WITH_GUESS | WITH_IMAGES | WITH_PLATFORMS, argc, argv) &&
        set_tolerated(host, &usage, &tolerated);
    buffer_free(&tolerated);
    if (!is_started)
        return host->status;

    struct webhook webhook = {
        .lib = &host->lib,
        .options = &host->options,
        .flags = (options.is_dry_run ? OSFILTER_DRY_RUN : 0U) |
                 (denies_conflicts ? OSFILTER_DENY_CONFLICTS : 0U),
        .waiting = WAITING_ROOM_INITIALIZER,
        .ready = { PTHREAD_RWLOCK_INITIALIZER },
    };
    const struct service service = {
        .lib = webhook.lib,
        .routes = routes,
        .context = &webhook,
        .max_body = MAX_WEBHOOK_BODY,
        .ordinary_body = ORDINARY_WEBHOOK_BODY,
        .connection_buffer = WEBHOOK_CONNECTION_BUFFER,
        .forget = webhook_forget,
        .is_ready = is_ready,
        .write_metrics = write_metrics,
    };
    /* These are worth an alert, which needs to see them rise from 0. */
    counter_add(&reviews, LABELS("unreadable", ""), 0);
    if (host->reads_images)
        counter_add(&reviews, LABELS("conflict", "image"), 0);
    counter_add(&reviews, LABELS("conflict", "no-platform"), 0);
    counter_add(&reviews, LABELS("conflict", denies_conflicts ? "denied" : "warned"), 0);

    server_prepare_process();
    cluster_init(&webhook.cluster, webhook.lib, &host->platforms);
    bool has_served =
        start_sources(&webhook, host, &usage, &sources) && server_run(&options, &service);
    cluster_release(&webhook.cluster);
    host->lib.images_free(webhook.ready.set);
    lookups_free(webhook.lookups);
    pull_secrets_close(webhook.pull_secrets);
    return has_served ? EXIT_FINE : EXIT_BAD_INPUT;
}
