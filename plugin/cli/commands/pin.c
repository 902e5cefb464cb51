/* osfilter pin: a filter that adds the missing OS selectors to rendered manifests. */
#include "cli/pin/pin.h"

#include "cli/commands/command.h"
#include "cli/inventory/collect.h"
#include "cli/util/terminal.h"

static bool pin(const struct host *host, struct inventory *inventory)
{
    struct operands paths = host->operands;
    char *standard_input[] = { (char *)"-" };
    if (paths.count == 0)
        paths = (struct operands){ standard_input, 1 };
    if (!collect(inventory, paths, (struct collect_options){ .is_rendered = true }))
        return false;
    if (inventory->walk.unreadable > 0)
        return complain("wrote nothing, as part of the input cannot be read");
    if (!has_required_images(host))
        return complain("wrote nothing, as an image cannot be read");
    if (inventory->walk.foreign > 0)
        return complain(
            "wrote nothing, as a folder holds files that are no manifests: name the manifests");

    struct buffer out = { 0 };
    bool is_fine = pin_files(inventory, &out) && print_buffer(&out);
    buffer_free(&out);
    return is_fine;
}

enum exit_status pin_command(struct host *host, int argc, char **argv)
{
    struct inventory inventory = { &host->lib, &host->options };
    const struct usage usage = {
        .command = "osfilter pin",
        .operands = "[PATH...]",
        .description = "Copies rendered manifests to standard output, each workload with the OS "
                       "selector that\n"
                       "'osfilter check' calls for. A PATH is a YAML or JSON file, a folder, or - "
                       "for standard\n"
                       "input, which is the default. What is left unpinned, and why, goes to "
                       "standard error.\n",
        .examples = "  kustomize build overlays/prod | osfilter pin --default-os linux | kubectl "
                    "apply -f -\n"
                    "  helm template chart/ | osfilter pin --images\n",
    };

    if (command_start(host, usage, WITH_GUESS | WITH_IMAGES | WITH_REQUIRED_IMAGES | WITH_PLATFORMS,
                      argc, argv)) {
        inventory.images = host->reads_images ? &host->images : NULL;
        host->status = pin(host, &inventory) ? EXIT_FINE : EXIT_BAD_INPUT;
    }
    inventory_free(&inventory);
    return host->status;
}
