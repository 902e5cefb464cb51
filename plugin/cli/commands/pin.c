/* osfilter pin: a filter that adds the missing selectors to rendered manifests. */
#include "cli/pin/pin.h"

#include <unistd.h>

#include "cli/commands/command.h"
#include "cli/inventory/collect.h"
#include "cli/pin/function_config.h"
#include "cli/render/path.h"
#include "cli/util/terminal.h"

/* The files of a chart or a kustomization are not yet what is applied. */
static bool is_rendered(const struct input_file *file)
{
    static const struct {
        const char *name;
        const char *renderer;
    } signs[] = {
        { "kustomization.yaml", "kustomize build" },
        { "kustomization.yml", "kustomize build" },
        { "Kustomization", "kustomize build" },
        { "Chart.yaml", "helm template" },
    };

    const char *slash = strrchr(file->path, '/');
    const struct text folder =
        slash ? (struct text){ file->path, (size_t)(slash - file->path) } : text_of(".");
    char path[PATH_MAX];
    for (size_t i = 0; i < COUNT_OF(signs); i++)
        if (file->is_named
                ? strcmp(slash ? slash + 1 : file->path, signs[i].name) == 0
                : path_join(path, folder, text_of(signs[i].name)) && access(path, F_OK) == 0)
            return complain("wrote nothing, as %.*s has a %s: pin what it makes, with '%s %.*s | "
                            "osfilter pin'",
                            TEXT_ARGS(folder), signs[i].name, signs[i].renderer, TEXT_ARGS(folder));
    return true;
}

/* The input comes before the rest of the start, since it may hold settings. */
static bool load_input(struct host *host, const struct usage *usage)
{
    static char *standard_input[] = { (char *)"-" };

    struct inventory *inventory = host->context;
    const struct walk *walk = &inventory->walk;
    if (host->operands.count == 0)
        host->operands = (struct operands){ standard_input, 1 };
    if (!load_rendered(inventory, host->operands))
        return false;
    for (size_t i = 0; i < BUFFER_COUNT(&walk->files, struct input_file); i++)
        if (!is_rendered(&BUFFER_ITEMS(&walk->files, struct input_file)[i]))
            return false;
    return function_config_read(walk, usage, &host->settings) && may_give_results();
}

static bool pin(const struct host *host, struct inventory *inventory, enum pin_output output)
{
    /* It renders nothing, and names a HelmRelease with the other kinds that make pods. */
    inventory->ignored_rules = rule_named(&host->lib, text_of(not_rendered.name));
    if (!collect(inventory, host->operands, (struct collect_options){ .is_rendered = true }))
        return false;
    if (inventory->walk.unreadable > 0)
        return complain("wrote nothing, as part of the input cannot be read");
    if (inventory->walk.foreign > 0)
        return complain(
            "wrote nothing, as a folder holds files that are no manifests: name the manifests");
    if (!has_required_images(host))
        return complain("wrote nothing, as an image cannot be read");
    if (inventory->walk.unvisited > 0)
        inform("left out %zu hidden, linked or node_modules path(s); name any that you need",
               inventory->walk.unvisited);

    struct buffer out = { 0 };
    bool is_fine = pin_files(inventory, output, &out) && print_verbatim(&out);
    buffer_free(&out);
    return is_fine;
}

static struct flag_list own_flags(const char **output)
{
    return (struct flag_list){ {
        { "output", "manifests|patches", "patches are kustomize's, as Flux takes them", 'o',
          .string = output },
    } };
}

bool pin_has_flag(struct text name)
{
    return flags_find(own_flags(NULL).flags, name);
}

enum exit_status pin_command(struct host *host, int argc, char **argv)
{
    struct inventory inventory = { &host->lib, &host->options, .platforms = &host->platforms };
    const char *output = "manifests";
    const struct flag_list own = own_flags(&output);
    const struct usage usage = {
        .command = "osfilter pin",
        .operands = "[PATH...]",
        .description =
            "Copies rendered manifests to standard output, each workload with the selector that\n"
            "'osfilter check' calls for. A PATH is a YAML or JSON file, a folder, or - for "
            "standard\n"
            "input, which is the default. What is left unpinned, and why, goes to standard error.\n"
            "If an image cannot be read, it writes nothing and exits with 2.\n" SETTINGS_HELP
            "As a KRM function, it takes keys from the spec of its functionConfig first.\n",
        .examples = "  kustomize build overlays/prod | osfilter pin --default-os linux | kubectl "
                    "apply -f -\n"
                    "  helm template chart/ | osfilter pin --platforms linux/amd64,linux/arm64\n",
        .flags = { own.flags },
    };

    host->read_settings = load_input;
    host->context = &inventory;
    if (command_start(host, usage,
                      WITH_SETTINGS | WITH_GUESS | WITH_IMAGES | WITH_REQUIRED_IMAGES |
                          WITH_PLATFORMS,
                      argc, argv)) {
        inventory.images = host->reads_images ? &host->images : NULL;
        const enum pin_output form = strcmp(output, "patches") == 0 ? PIN_PATCHES : PIN_MANIFESTS;
        host->status = pin(host, &inventory, form) ? EXIT_FINE : EXIT_BAD_INPUT;
    }
    inventory_free(&inventory);
    return host->status;
}
