/* osfilter webhook: carries the API server's admission reviews to the library. */
#include <stdlib.h>

#include "cli/commands/command.h"
#include "cli/server/metrics.h"
#include "cli/server/server.h"
#include "cli/util/terminal.h"
#include "cli/webhook/lookups.h"
#include "cli/webhook/pull_secrets.h"
#include "common/bounds.h"
#include "common/error.h"

#define DEFAULT_LISTEN "127.0.0.1:8443"
#define DEFAULT_TAG_TTL "300"

struct webhook {
    const struct plugin *lib;
    const osfilter_options *options;
    uint32_t flags;
    struct lookups *lookups;           /* NULL without --images */
    struct pull_secrets *pull_secrets; /* NULL without --pull-secrets */
};

static struct metric reviews =
    METRIC("osfilter_webhook_reviews_total", "What became of each pod or DaemonSet, and why.",
           "outcome", "cause");

/* Leaves time for the answer to arrive. */
static double deadline_for_images(const struct posted *posted)
{
    const double api_servers_default = 10, share = 0.75;
    double wait = (posted->timeout > 0 ? posted->timeout : api_servers_default) * share;
    return posted->received_at + (wait < MAX_IMAGE_WAIT_SECONDS ? wait : MAX_IMAGE_WAIT_SECONDS);
}

/* Puts each image that the reply lacks in the set, as an image or as a failure. */
static bool read_images(const struct webhook *webhook, const osfilter_reply *reply, double deadline,
                        osfilter_images *set)
{
    const struct plugin *lib = webhook->lib;
    struct buffer keyring = { 0 }, secret_problem = { 0 };
    if (webhook->pull_secrets)
        pull_secrets_read(webhook->pull_secrets, lib, reply, deadline, &keyring, &secret_problem);

    struct wanted_image images[MAX_POD_IMAGES];
    struct text name;
    size_t count = 0;
    for (; count < COUNT_OF(images) &&
           (name.data = lib->reply_missing_image(reply, count, &name.len));
         count++) {
        images[count] = (struct wanted_image){ name };
        lookups_start(webhook->lookups, text_of(lib->reply_namespace(reply)), buffer_text(&keyring),
                      &images[count]);
    }
    buffer_free(&keyring);

    bool is_whole = true;
    for (struct wanted_image *image = images; image < images + count; image++) {
        struct image_answer *answer = &image->answer;
        lookups_await(webhook->lookups, image, deadline);
        if (answer->outcome == IMAGE_DENIED && secret_problem.len > 0)
            buffer_printf(&answer->text, "; %s", buffer_string(&secret_problem));
        else if (answer->outcome == IMAGE_DENIED && !webhook->pull_secrets &&
                 lib->reply_pull_secret(reply, 0, NULL))
            buffer_puts(&answer->text, "; the webhook reads no pull Secrets");
        is_whole &= image_answer_put(answer, image->name, lib, set);
        buffer_free(&answer->text);
    }
    buffer_free(&secret_problem);
    return is_whole;
}

/* Asks first with no images, to learn which the answer needs. */
static osfilter_status review(const struct webhook *webhook, const struct posted *posted,
                              osfilter_reply **out, osfilter_error *error)
{
    const struct plugin *lib = webhook->lib;
    const struct text body = posted->body;
    osfilter_status status = lib->admission_review(
        body.data, body.len, webhook->options,
        webhook->flags | (webhook->lookups ? OSFILTER_STOP_FOR_IMAGES : 0U), out, error);
    if (status != OSFILTER_OK || !lib->reply_missing_image(*out, 0, NULL))
        return status;

    osfilter_images *set = NULL;
    bool is_filled = lib->images_new(&set, NULL) == OSFILTER_OK &&
                     read_images(webhook, *out, deadline_for_images(posted), set);
    lib->reply_free(*out);
    *out = NULL;
    osfilter_options options = *webhook->options;
    options.images = set;
    status = is_filled
                 ? lib->admission_review(body.data, body.len, &options, webhook->flags, out, error)
                 : error_no_memory(error);
    lib->images_free(set);
    return status;
}

static osfilter_status post_review(void *context, const struct posted *posted, osfilter_reply **out,
                                   osfilter_error *error)
{
    const struct webhook *webhook = context;
    const struct plugin *lib = webhook->lib;
    osfilter_status status = review(webhook, posted, out, error);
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
    const struct webhook *webhook = context;
    counter_write(&reviews, out);
    if (webhook->lookups)
        lookups_write_metrics(webhook->lookups, out);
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
    if (!webhook->lookups)
        return complain("out of memory");
    if (flags->reads_pull_secrets)
        webhook->pull_secrets = pull_secrets_open(flags->kubeconfig, registry_cache(registry));
    return !flags->reads_pull_secrets || webhook->pull_secrets;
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
    host->registry_options.is_guarded = true;
    if (!command_start(host, usage, WITH_GUESS | WITH_IMAGES | WITH_ARCH | WITH_PLATFORMS, argc,
                       argv))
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
    if (host->reads_images)
        counter_add(&reviews, LABELS("conflict", "image"), 0);
    counter_add(&reviews, LABELS("conflict", denies_conflicts ? "denied" : "warned"), 0);

    server_prepare_process();
    bool has_served =
        start_images(&webhook, host, &usage, &images) && server_run(&options, &service);
    lookups_free(webhook.lookups);
    pull_secrets_close(webhook.pull_secrets);
    return has_served ? EXIT_FINE : EXIT_BAD_INPUT;
}
