#include "cli/commands/command.h"
#include "cli/util/memory.h"
#include "cli/util/terminal.h"

static const struct command {
    const char *name;
    enum exit_status (*run)(struct host *host, int argc, char **argv);
    const char *summary;
} commands[] = {
    { "filter", filter_command, "judge one pod against nodes" },
    { "check", check_command, "find workloads in manifests that could land on a wrong platform" },
    { "pin", pin_command, "add the missing selectors to rendered manifests" },
    { "plan", plan_command, "say what can move to a platform, and what to rebuild first" },
    { "image", image_command, "show which platforms an image is built for" },
    { "pods", pods_command, "find pods that are on a wrong node, or could be" },
    { "nodes", nodes_command, "report the OS, distribution and version that each node runs" },
    { "extender", extender_command, "serve kube-scheduler as an extender" },
    { "webhook", webhook_command, "serve the API server as an admission webhook" },
};

static enum exit_status print_version(struct host *host)
{
    struct buffer out = { 0 };
    bool is_loaded = plugin_load(&host->lib, host->plugin_path);
    buffer_printf(&out, "osfilter %s\n", OSFILTER_VERSION);
    if (is_loaded) {
        uint32_t abi = host->lib.abi_version();
        buffer_printf(&out, "ABI %u.%u, vector path %s, from ", abi >> 16, abi & 0xFFFF,
                      host->lib.vector_path());
        put_printable(&out, buffer_text(&host->lib.path));
        buffer_putc(&out, '\n');
    }
    return print_buffer(&out) && is_loaded ? EXIT_FINE : EXIT_BAD_INPUT;
}

static const char *describe(struct buffer *out)
{
    buffer_puts(
        out, "Keeps Kubernetes pods off nodes of the wrong OS, architecture or Windows build.\n\n"
             "Commands, each with its own --help:\n");
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        buffer_printf(out, "  %-10s%s\n", commands[i].name, commands[i].summary);
    buffer_puts(
        out,
        "\nA file named - is standard input.\n"
        "Exit status: 0 fine, 1 the answer is no, 2 bad usage or input, or an incomplete answer.\n"
        "An image that cannot be read gives 2, but 1 from the command image.\n");
    return buffer_string(out);
}

static enum exit_status require_images(const struct host *host, enum exit_status status)
{
    if (has_required_images(host))
        return status;
    const struct batch_image *images = BUFFER_ITEMS(&host->images.images, struct batch_image);
    for (size_t i = 0; i < host->images.fetched_count; i++)
        if (images[i].answer.outcome != IMAGE_READ)
            complain("cannot read the image %.*s: %.*s", TEXT_ARGS(buffer_text(&images[i].name)),
                     TEXT_ARGS(buffer_text(&images[i].answer.text)));
    inform("give --skip-image GLOB or --require-images=false to go on without those, or "
           "--images=false to ask no registry");
    return EXIT_BAD_INPUT;
}

static enum exit_status run(struct host *host, const char *description, int argc, char **argv)
{
    bool wants_version = false;
    const struct usage usage = {
        .command = "osfilter",
        .operands = "COMMAND ...",
        .description = description,
        .examples = "  kubectl get nodes -o json | osfilter filter pod.yaml -\n",
        .flags = { (struct flag[]){
            { "version", NULL, "show the version, the ABI and the vector path",
              .on = &wants_version },
            plugin_flag(host),
            { 0 },
        } },
        .stops_at_operand = true,
    };

    struct operands rest;
    enum parsed parsed = flags_parse(&usage, argc, argv, &rest);
    if (parsed != PARSED)
        return parsed == PARSED_HELP ? EXIT_FINE : EXIT_BAD_INPUT;
    if (wants_version)
        return print_version(host);
    if (rest.count == 0) {
        flags_complain(&usage, "no command given");
        return EXIT_BAD_INPUT;
    }
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        if (strcmp(rest.items[0], commands[i].name) == 0)
            return require_images(host, commands[i].run(host, (int)rest.count, rest.items));
    flags_complain(&usage, "unknown command \"%s\"", rest.items[0]);
    return EXIT_BAD_INPUT;
}

int main(int argc, char **argv)
{
    memory_watch();
    struct host host = { 0 };
    struct buffer description = { 0 };
    enum exit_status status = argc > 0 && strcmp(basename(argv[0]), "kubectl-osfilter") == 0
                                  ? require_images(&host, kubectl_command(&host, argc, argv))
                                  : run(&host, describe(&description), argc, argv);
    buffer_free(&description);
    host_release(&host);
    return (int)(terminal_finish() ? status : EXIT_BAD_INPUT);
}
