#include "cli/commands/command.h"

#include "cli/util/terminal.h"

struct flag plugin_flag(struct host *host)
{
    return (struct flag){ "plugin", "PATH", "the library to load (or $OSFILTER_PLUGIN)",
                          .string = &host->plugin_path };
}

static bool set_options(struct host *host, const struct usage *usage, const char *default_os,
                        const struct buffer *keys)
{
    for (size_t i = 0; i < BUFFER_COUNT(keys, const char *); i++) {
        const char *key = BUFFER_ITEMS(keys, const char *)[i];
        if (!key[0] || strpbrk(key, "=, "))
            return flags_complain(usage, "--neutral-label takes one label key, not \"%s\"", key);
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
        host->options.default_os =
            strcmp(default_os, "linux") == 0 ? OSFILTER_LINUX : OSFILTER_WINDOWS;
    return true;
}

bool command_start(struct host *host, struct usage usage, enum guessing guessing, int argc,
                   char **argv)
{
    const char *default_os = NULL;
    struct buffer neutral_keys = { 0 };
    const struct flag shared[] = {
        { "default-os", "linux|windows", "assume this OS for a pod that names none",
          .string = &default_os },
        { "neutral-label", "KEY", "a selector on KEY does not stop that guess; repeatable",
          .strings = &neutral_keys },
        plugin_flag(host),
        { 0 },
    };
    usage.flags[COUNT_OF(usage.flags) - 1] = guessing == WITH_GUESS ? shared : shared + 2;

    enum parsed parsed = flags_parse(&usage, argc, argv, &host->operands);
    bool is_ready = parsed == PARSED && set_options(host, &usage, default_os, &neutral_keys) &&
                    plugin_load(&host->lib, host->plugin_path);
    buffer_free(&neutral_keys);
    host->status = parsed == PARSED_HELP ? EXIT_FINE : EXIT_BAD_INPUT;
    return is_ready;
}

bool require_paths(const struct host *host, const struct usage *usage)
{
    return host->operands.count > 0 ||
           flags_complain(usage, "expected a file, a folder, or - for standard input");
}

void host_release(struct host *host)
{
    plugin_unload(&host->lib);
    buffer_free(&host->neutral_labels);
}
