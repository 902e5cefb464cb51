#include "server_work.h"

#include <unistd.h>

#include "cli/input/load.h"
#include "cli/kube/access.h"
#include "cli/registry/keyring.h"
#include "cli/util/base64.h"
#include "cli/util/clock.h"
#include "cli/util/memory.h"
#include "cli/util/terminal.h"
#include "cli/webhook/review.h"
#include "mocks.h"
#include "support/require.h"
#include "support/test_strings.h"

static struct buffer secret;
static struct plugin lib;

void prepare_server_work(void)
{
    /* Loaded once, for speed. */
    require(plugin_load(&lib, LIBRARY));
    base64_encode(text_of(requoted(CONFIG(""))), &secret);
}

void print_log_line(struct text line)
{
    fwrite(line.data, 1, line.len, stderr);
}

static void print_strings(const struct buffer *strings)
{
    for (size_t i = 0; i < strings->len; i++)
        putchar(strings->data[i] ? strings->data[i] : ' ');
    putchar('\n');
}

bool read_kubeconfig(void)
{
    struct access a = { 0 };
    bool is_read = access_from_kubeconfig(&a, "./kubeconfig");
    if (is_read)
        printf("%.*s %.*s %.*s", TEXT_ARGS(buffer_text(&a.server)),
               TEXT_ARGS(buffer_text(&a.tls_server_name)), TEXT_ARGS(buffer_text(&a.token)));
    access_release(&a);
    return is_read;
}

bool read_pull_secret(void)
{
    struct buffer keyring = { 0 }, logins = { 0 };
    const size_t failures = memory_failures();
    bool is_read = keyring_add_secret(&keyring, buffer_text(&secret), false);
    keyring_match(buffer_text(&keyring), "127.0.0.1", "app", &logins);
    is_read &= had_memory_since(failures);
    if (is_read)
        print_strings(&logins);
    buffer_free(&keyring);
    buffer_free(&logins);
    return is_read;
}

bool read_fixed_nodes(void)
{
    osfilter_nodes *nodes = load_nodes(&lib, (const char *[]){ "nodes.yaml" }, 1);
    const bool is_read = nodes;
    if (is_read) {
        printf("%zu nodes", lib.nodes_count(nodes));
        lib.nodes_free(nodes);
    }
    return is_read;
}

/* Twice, since what the first reading left in the cache must not spoil the second.
 * Then for whether a digest is one of its variants. */
bool read_index(void)
{
    struct registry_options options = { .config_path = "config.json", .is_multi_tenant = true };
    options.mirrors = (struct buffer){ (char *)&(char *){ mirror }, sizeof(char *) };
    struct registry *registry = registry_open(&options);
    struct reference image;
    require(!reference_parse(text_of(IMAGE), &image));
    bool is_read = registry;
    for (int i = 0; registry && i < 3; i++) {
        struct image_answer answer = { 0 };
        if (i == 2)
            image.digest = digest_of(text_of("another"));
        registry_read(registry, &image, text_of(""), &answer);
        if (answer.outcome != IMAGE_READ)
            is_read = complain("%s", buffer_string(&answer.text));
        else if (i == 2)
            printf("%.*s", TEXT_ARGS(answer.text));
        else
            print_strings(&answer.text);
        buffer_free(&answer.text);
    }
    registry_close(registry);
    return is_read;
}

/* A look-up that failed for lack of memory leaves a warning that says so. */
static bool print_review(struct webhook *webhook)
{
    static const char body[] =
        "{\"request\": {\"uid\": \"u\", \"operation\": \"CREATE\", \"kind\": {\"group\": \"\", "
        "\"kind\": \"Pod\"}, \"object\": {\"spec\": {\"containers\": [{\"image\": \"" IMAGE
        "\"}]}}}}";
    struct connection connection = { .set = &(struct connections){ PTHREAD_MUTEX_INITIALIZER } };
    struct posted posted = { &connection, text_of(body), clock_now(), .most_waiting = 1 };
    osfilter_reply *reply = NULL;
    osfilter_status status;
    while ((status = webhook_review(webhook, &posted, &reply, NULL)) == OSFILTER_OK && !reply)
        usleep(100);
    if (posted.state)
        webhook_forget(webhook, posted.state);
    const bool is_whole =
        status != OSFILTER_ERROR_MEMORY && !strstr(lib.reply_message(reply), "memory");
    if (is_whole)
        puts(lib.reply_body(reply, NULL));
    lib.reply_free(reply);
    return is_whole || complain("out of memory");
}

/* Twice, since the second goes by the image that the first left ready. */
bool review_pod(void)
{
    struct registry_options options = { .config_path = "config.json", .is_multi_tenant = true };
    options.mirrors = (struct buffer){ (char *)&(char *){ mirror }, sizeof(char *) };
    struct registry *registry = registry_open(&options);
    osfilter_images *empty = NULL;
    lib.images_new(&empty, NULL);
    struct webhook webhook = {
        .lib = &lib,
        .options = &(osfilter_options){ sizeof(osfilter_options), .images = empty },
        .waiting = WAITING_ROOM_INITIALIZER,
        .ready = { PTHREAD_RWLOCK_INITIALIZER },
        .lookups = registry && empty ? lookups_new(registry, 60) : NULL,
    };
    const struct cluster_platforms assumed = { .is_assumed = true };
    cluster_init(&webhook.cluster, &lib, &assumed);
    bool is_whole = webhook.lookups || complain("out of memory");
    for (int i = 0; webhook.lookups && i < 2; i++)
        is_whole &= print_review(&webhook);
    lib.images_free(webhook.ready.set);
    cluster_release(&webhook.cluster);
    lookups_free(webhook.lookups);
    registry_close(registry);
    lib.images_free(empty);
    return is_whole;
}
