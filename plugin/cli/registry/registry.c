#include "cli/registry/registry.h"

#include <stdlib.h>

#include "cli/registry/repository.h"
#include "cli/util/clock.h"
#include "cli/util/memory.h"
#include "cli/util/pem.h"
#include "cli/util/terminal.h"
#include "common/bounds.h"

/* ---- Opening --------------------------------------------------------------------------------- */

static bool check_authority(const char *path)
{
    if (!path)
        return true;
    struct pem authority = pem_read(path);
    bool is_fine = pem_check(&authority, NULL, NULL);
    pem_free(&authority);
    return is_fine;
}

struct registry *registry_open(const struct registry_options *options)
{
    const size_t failures = memory_failures();
    struct registry *registry = malloc(sizeof *registry);
    if (registry)
        *registry = (struct registry){
            .options = options,
            .client = http_client_new(),
            .cache = cache_new(MAX_IMAGE_CACHE),
            .throttle = throttle_new(),
            .config_lock = PTHREAD_MUTEX_INITIALIZER,
        };
    if (!registry || !registry->client || !registry->cache || !registry->throttle)
        complain("out of memory");
    else if (registry_read_hosts(registry) && registry_load_config(registry) &&
             check_authority(options->authority_path) && had_memory_since(failures))
        return registry;
    registry_close(registry);
    return NULL;
}

void registry_close(struct registry *registry)
{
    if (!registry)
        return;
    http_client_free(registry->client);
    cache_free(registry->cache);
    throttle_free(registry->throttle);
    for (size_t i = 0; i < COUNT_OF(registry->configs); i++)
        docker_config_release(&registry->configs[i]);
    buffer_free(&registry->mirrors);
    free(registry);
}

void registry_interrupt(struct registry *registry)
{
    atomic_store(&registry->is_interrupted, true);
}

bool registry_pause(struct registry *registry, double seconds)
{
    const struct timespec moment = clock_timespec(0.1);
    const double end = clock_now() + seconds;
    while (clock_now() < end && !atomic_load(&registry->is_interrupted))
        nanosleep(&moment, NULL);
    return !atomic_load(&registry->is_interrupted);
}

struct cache *registry_cache(struct registry *registry)
{
    return registry->cache;
}

/* ---- Reading --------------------------------------------------------------------------------- */

/* In the webhook a look-up queues only once it is itself refused, so that one namespace's image
 * cannot hold up another's. */
static void take_ticket(struct repository *r)
{
    struct buffer quota = { 0 };
    buffer_printf(&quota, "%s %s", repository_host(r), r->login);
    r->ticket = (struct ticket){ r->registry->throttle, digest_of(buffer_text(&quota)) };
    buffer_free(&quota);
    if (!r->registry->options->is_multi_tenant)
        ticket_join(&r->ticket);
}

/* Returns whether another login might do better. The first refusal is the one that is told. */
static bool try_next_login(struct repository *r, struct image_answer *answer)
{
    struct image_answer attempt = { 0 };
    r->login = *r->later_logins++;
    r->answer = &attempt;
    take_ticket(r);
    r->read(r);
    repository_release(r);
    r->answer = NULL;

    bool is_refused = r->was_challenged &&
                      (attempt.outcome == IMAGE_DENIED || attempt.outcome == IMAGE_NOT_FOUND ||
                       attempt.outcome == IMAGE_NO_LOGIN);
    /* Some registries answer a stale login with 400, and each login has its own quota. */
    bool may_blame_login = r->was_challenged && attempt.outcome != IMAGE_READ &&
                           attempt.status / 100 == 4 && attempt.status != 408;
    bool is_kept = !is_refused || answer->outcome == IMAGE_READ;
    buffer_free(is_kept ? &answer->text : &attempt.text);
    if (is_kept)
        *answer = attempt;
    return (is_refused || may_blame_login) && r->login[0];
}

/* Each once, since a wrong password may count towards a lock-out. */
static void list_logins(struct text logins, struct buffer *list)
{
    for (const char *login = logins.data; login < logins.data + logins.len;
         login = next_string(login)) {
        bool is_listed = false;
        for (size_t i = 0; i < BUFFER_COUNT(list, const char *); i++)
            is_listed |= strcmp(BUFFER_ITEMS(list, const char *)[i], login) == 0;
        if (!is_listed)
            buffer_append(list, &login, sizeof login);
    }
}

static void try_logins(struct repository *r, struct text of_pod, struct image_answer *answer)
{
    struct buffer configured = { 0 }, list = { 0 }, advice = { 0 };
    repository_add_configured_logins(r, &configured, &advice);
    list_logins(of_pod, &list);
    list_logins(configured.failed ? text_of("") : buffer_text(&configured), &list);
    const char *anonymous = "";
    if (buffer_append(&list, &anonymous, sizeof(const char *))) {
        r->later_logins = BUFFER_ITEMS(&list, const char *);
        while (try_next_login(r, answer))
            continue;
    }
    if (answer->outcome == IMAGE_DENIED ||
        (answer->outcome == IMAGE_NOT_FOUND && r->was_challenged))
        buffer_append(&answer->text, advice.data, advice.len);
    buffer_free(&advice);
    buffer_free(&configured);
    buffer_free(&list);
}

static void ask_repository(struct registry *registry, const struct reference *image,
                           struct text logins, bool (*read)(struct repository *),
                           struct image_answer *answer)
{
    const size_t failures = memory_failures();
    const struct mirror *mirror = registry_find_mirror(registry, text_of(image->host));
    struct buffer url = { 0 }, path = { 0 };
    const char *project = mirror ? mirror->api_root + mirror->project_at : "";
    buffer_printf(&path, "%s%s%s", project + (*project == '/'), *project ? "/" : "", image->path);
    if (mirror)
        buffer_printf(&url, "%s/%s/", mirror->api_root, image->path);
    else
        buffer_printf(&url, "https://%s%s/v2/%s/",
                      strcmp(image->host, DOCKER_HUB) == 0 ? "registry-1." : "", image->host,
                      image->path);
    struct repository repository = {
        .registry = registry,
        .image = image,
        .read = read,
        .mirror = mirror,
        .url = buffer_string(&url),
        .path = buffer_string(&path),
        .deadline = clock_now() + MAX_IMAGE_SECONDS,
        .requests_left = MAX_REQUESTS_PER_IMAGE,
    };
    const double start = clock_now();
    try_logins(&repository, logins, answer);
    repository_note_outcome(&repository, start, answer);
    if (memory_failures() != failures)
        image_answer_fail(answer, IMAGE_OVER_LIMIT, "out of memory");
    buffer_free(&repository.secrets);
    buffer_free(&url);
    buffer_free(&path);
}

void registry_read(struct registry *registry, const struct reference *image, struct text logins,
                   struct image_answer *answer)
{
    ask_repository(registry, image, logins, repository_read_platforms, answer);
}

bool registry_find_later_tag(struct registry *registry, struct reference *image)
{
    struct image_answer answer = { 0 };
    if (strpbrk(image->tag, "0123456789"))
        ask_repository(registry, image, text_of(""), repository_read_later_tag, &answer);
    const bool is_found = answer.outcome == IMAGE_READ && answer.text.len > 0;
    if (is_found)
        *(char *)mempcpy(image->tag, answer.text.data, answer.text.len) = '\0';
    buffer_free(&answer.text);
    return is_found;
}
