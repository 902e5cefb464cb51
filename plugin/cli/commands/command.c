#include "cli/commands/command.h"

#include "cli/live/live.h"
#include "cli/util/memory.h"
#include "cli/util/terminal.h"
#include "common/bounds.h"
#include "common/systems.h"

struct flag plugin_flag(struct host *host)
{
    return (struct flag){ "plugin", "PATH", "the library to load (or $OSFILTER_PLUGIN)",
                          .string = &host->plugin_path };
}

struct flag exclude_flag(struct walk *walk)
{
    return (struct flag){ "exclude", "GLOB",
                          "leave out the files and folders that match; repeatable",
                          .strings = &walk->excludes };
}

static bool set_options(struct host *host, const struct usage *usage, const char *default_os,
                        const struct buffer *keys)
{
    for (size_t i = 0; i < BUFFER_COUNT(keys, const char *); i++) {
        const char *key = BUFFER_ITEMS(keys, const char *)[i];
        if (!key[0] || strpbrk(key, "=, "))
            return settings_complain(&host->settings, usage, key,
                                     "neutral-label takes one label key, not \"%s\"", key);
        osfilter_text label = { key, strlen(key) };
        if (!buffer_append(&host->neutral_labels, &label, sizeof label))
            return complain("out of memory");
    }
    host->options = (osfilter_options){
        .size = sizeof host->options,
        .neutral_labels = BUFFER_ITEMS(&host->neutral_labels, osfilter_text),
        .neutral_label_count = BUFFER_COUNT(&host->neutral_labels, osfilter_text),
    };
    if (default_os)
        host->options.default_os = system_named(text_of(default_os));
    return true;
}

static bool set_skipped_images(struct host *host, const struct usage *usage,
                               const struct buffer *globs)
{
    for (size_t i = 0; i < BUFFER_COUNT(globs, const char *); i++) {
        const char *glob = BUFFER_ITEMS(globs, const char *)[i];
        const osfilter_text text = { glob, strlen(glob) };
        if (text.len == 0 || text.len > MAX_IMAGE_GLOB || strpbrk(glob, ", "))
            return settings_complain(&host->settings, usage, glob,
                                     "skip-image takes one glob of up to %d bytes, not \"%.*s\"",
                                     MAX_IMAGE_GLOB, TEXT_ARGS(text_clip(text_of(glob), 200)));
        if (!buffer_append(&host->skipped_images, &text, sizeof text))
            return complain("out of memory");
    }
    host->options.skipped_images = BUFFER_ITEMS(&host->skipped_images, osfilter_text);
    host->options.skipped_image_count = BUFFER_COUNT(&host->skipped_images, osfilter_text);
    return true;
}

static bool set_platforms(struct host *host, const struct usage *usage, const struct buffer *lists)
{
    struct cluster_platforms *platforms = &host->platforms;
    *platforms = (struct cluster_platforms){ &host->lib, &host->options };
    for (size_t i = 0; i < BUFFER_COUNT(lists, const char *); i++)
        buffer_printf(&platforms->entries, "%s%s", i > 0 ? "," : "",
                      BUFFER_ITEMS(lists, const char *)[i]);
    osfilter_error error;
    const char *first = lists->len > 0 ? *BUFFER_ITEMS(lists, const char *) : NULL;
    return platforms_parse(platforms, first, &error) ||
           settings_complain(&host->settings, usage, first, "platforms: %s", error.message);
}

static bool open_images(struct host *host)
{
    const struct registry_options *registry = &host->registry_options;
    if (!host->reads_images) {
        if (host->options.trust_single_manifests)
            inform("with --images=false, --trust-single-manifests has no effect");
        if (registry->mirrors.len + registry->allowed_hosts.len > 0 || registry->config_path ||
            registry->authority_path)
            inform("with --images=false, the registry's flags have no effect");
        return true;
    }
    bool is_open = image_batch_open(&host->images, &host->lib, registry);
    host->options.images = host->images.set;
    return is_open;
}

/* The commands with WITH_SETTINGS read one file, and take the same shared flags. */
static bool is_of_any_command(struct text key)
{
    return check_has_flag(key) || pin_has_flag(key) || plan_has_flag(key);
}

static bool read_settings(struct host *host, const struct usage *usage)
{
    /* The working directory's file is about a repository, and not about a cluster. */
    if (host->live && !host->settings_file.named)
        return true;
    return (!host->read_settings || host->read_settings(host, usage)) &&
           settings_file_read(&host->settings_file, &host->settings, usage, is_of_any_command);
}

bool command_start(struct host *host, struct usage usage, unsigned shared_flags, int argc,
                   char **argv)
{
    const char *default_os = NULL;
    struct buffer neutral_keys = { 0 }, skipped_globs = { 0 }, platform_lists = { 0 };
    bool trusts_single_manifests = false;
    struct registry_options *registry = &host->registry_options;
    const struct {
        unsigned wanted_by;
        struct flag flag;
    } optional[] = {
        { WITH_SETTINGS,
          { "config", "FILE", "the settings, in place of the nearest " SETTINGS_FILE,
            .string = &host->settings_file.named } },
        { WITH_GUESS,
          { "default-os", "linux|windows", "assume this OS for a pod that names none",
            .string = &default_os } },
        { WITH_GUESS,
          { "neutral-label", "KEY", "a selector on KEY does not stop that guess; repeatable",
            .strings = &neutral_keys } },
        { WITH_PLATFORMS,
          { "platforms", "LIST",
            "the cluster's, as in linux/amd64,linux/arm64 or nodes,linux/arm64",
            .strings = &platform_lists } },
        { WITH_IMAGES,
          { "images", NULL, "ask registries what each image is built for",
            .on = &host->reads_images } },
        { WITH_REQUIRED_IMAGES,
          { "require-images", NULL, "exit with 2 if an image cannot be read",
            .on = &host->requires_images } },
        { WITH_IMAGES,
          { "skip-image", "GLOB", "do not look up or judge the images that match; repeatable",
            .strings = &skipped_globs } },
        { WITH_IMAGES,
          { "trust-single-manifests", NULL, "believe them whatever labels and Nodes there are",
            .on = &trusts_single_manifests } },
        { WITH_IMAGES | WITH_REGISTRY,
          { "registry-mirror", "HOST=URL", "ask URL in place of HOST; repeatable",
            .strings = &registry->mirrors } },
        { WITH_IMAGES | WITH_REGISTRY,
          { "registry-config", "FILE", "credentials, in the form of Docker's config.json",
            .string = &registry->config_path } },
        { WITH_IMAGES | WITH_REGISTRY,
          { "registry-ca", "FILE", "also trust registries from this CA",
            .string = &registry->authority_path } },
    };
    struct flag shared[COUNT_OF(optional) + 2] = { 0 }, *next = shared;
    for (size_t i = 0; i < COUNT_OF(optional); i++)
        if (optional[i].wanted_by & shared_flags)
            *next++ = optional[i].flag;
    *next = plugin_flag(host);
    usage.flags[COUNT_OF(usage.flags) - 1] = shared;
    usage.given = &host->settings.given;
    host->reads_images = shared_flags & (WITH_IMAGES | WITH_REGISTRY);
    host->requires_images = shared_flags & WITH_REQUIRED_IMAGES;

    enum parsed parsed = host->live ? parse_for_cluster(host, usage, argc, argv)
                                    : flags_parse(&usage, argc, argv, &host->operands);
    bool is_ready = parsed == PARSED &&
                    (!(shared_flags & WITH_SETTINGS) || read_settings(host, &usage)) &&
                    set_options(host, &usage, default_os, &neutral_keys) &&
                    set_skipped_images(host, &usage, &skipped_globs);
    host->options.trust_single_manifests = trusts_single_manifests;
    is_ready = is_ready && plugin_load(&host->lib, host->plugin_path) &&
               (!(shared_flags & WITH_PLATFORMS) || set_platforms(host, &usage, &platform_lists)) &&
               open_images(host);
    buffer_free(&platform_lists);
    buffer_free(&skipped_globs);
    buffer_free(&neutral_keys);
    host->status = parsed == PARSED_HELP ? EXIT_FINE : EXIT_BAD_INPUT;
    return is_ready;
}

bool require_paths(const struct host *host, const struct usage *usage)
{
    return host->operands.count > 0 ||
           flags_complain(usage, "expected a file, a folder, or - for standard input");
}

bool open_input(struct host *host, const struct usage *usage, struct walk *walk)
{
    const struct buffer *globs = &walk->excludes;
    if (globs->len > 0 && settings_place(&host->settings, *BUFFER_ITEMS(globs, const char *)))
        walk->exclude_root = host->settings_file.folder;
    if (!host->live)
        return require_paths(host, usage);
    const struct operands subject = host->operands;
    host->operands.count = 0;
    return live_start(host->live, &host->platforms, subject, walk);
}

bool is_input_cut_short(const struct host *host)
{
    return host->live && host->live->feed.pages.has_failed;
}

void list_unread_images(struct host *host)
{
    if (host->reads_images)
        return;
    memory_note(host->lib.images_new(&host->no_images, NULL));
    host->options.images = host->no_images;
}

void host_release(struct host *host)
{
    if (host->no_images)
        host->lib.images_free(host->no_images);
    image_batch_close(&host->images);
    platforms_release(&host->platforms);
    plugin_unload(&host->lib);
    settings_release(&host->settings);
    buffer_free(&host->neutral_labels);
    buffer_free(&host->skipped_images);
    buffer_free(&host->tolerated_architectures);
    buffer_free(&host->registry_options.mirrors);
    buffer_free(&host->registry_options.allowed_hosts);
}
