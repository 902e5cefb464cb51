/* The commands that report on users' files: JSON output is JSON, and text is safe on a terminal. */
#include <dlfcn.h>
#include <jansson.h>

#include "cli/commands/command.h"
#include "cli/util/terminal.h"
#include "fuzz/input_file.h"

static const struct invocation {
    enum exit_status (*run)(struct host *host, int argc, char **argv);
    char *flags[4];
} invocations[] = {
    { check_command, { "-otext", "--default-os=linux" } },
    { check_command, { "-ojson" } },
    { check_command, { "-osarif" } },
    { check_command, { "-otext", "--platforms=nodes" } },
    { check_command, { "-ojson", "--platforms=linux/arm64,windows/amd64" } },
    { pin_command, { "-opatches", "--default-os=linux", SOURCE_DIR "/docs/demo/iis.yaml" } },
    { plan_command, { "-owide", "--to=linux/arm64", "--owner-label=team" } },
    { plan_command, { "-ojson", "--to=windows/amd64:10.0.20348" } },
    { plan_command, { "-ohtml", "--to=linux/arm64", "--owner-label=team" } },
    { pods_command, { "-otext", "--default-os=linux" } },
    { pods_command, { "-otext", "--pod=p" } },
    { pods_command, { "-ojson" } },
    { pods_command, { "-otext", "--platforms=linux/arm64,windows/amd64" } },
    { pods_command, { "-otext", "--pod=sts/web" } },
    { nodes_command, { "-owide", "--now=2026-01-01" } },
    { nodes_command, { "-ojson", "--now=2026-01-01" } },
    { filter_command, { "-otext", SOURCE_DIR "/docs/demo/iis.yaml" } },
    { filter_command, { "-ojson", SOURCE_DIR "/docs/demo/iis.yaml" } },
};

static void require_printable(struct text output)
{
    struct buffer printable = { 0 };
    for (const char *line = output.data, *end; line < output.data + output.len; line = end + 1) {
        end = memchr(line, '\n', (size_t)(output.data + output.len - line));
        require(end);
        put_printable(&printable, (struct text){ line, (size_t)(end - line) });
        buffer_putc(&printable, '\n');
    }
    require(text_equal(buffer_text(&printable), output));
    buffer_free(&printable);
}

static void run(const struct invocation *invocation, char *path)
{
    char *argv[COUNT_OF(invocation->flags) + 4] = { "command" }, *output;
    int argc = 1;
    for (char *const *flag = invocation->flags; *flag; flag++)
        argv[argc++] = *flag;
    if (invocation->run != nodes_command)
        argv[argc++] = "--images=false";
    if (invocation->run == check_command || invocation->run == pin_command ||
        invocation->run == plan_command)
        argv[argc++] = "--config=/dev/null";
    argv[argc++] = path;

    size_t len;
    FILE *real_stdout = stdout;
    struct host host = { PLUGIN };
    require(stdout = open_memstream(&output, &len));
    enum exit_status status = invocation->run(&host, argc, argv);
    host_release(&host);
    require(fclose(stdout) == 0);
    stdout = real_stdout;

    require(len > 0 || status == EXIT_BAD_INPUT);
    if (strcmp(argv[1], "-otext") == 0 || strcmp(argv[1], "-owide") == 0) {
        require_printable((struct text){ output, len });
    } else if (strcmp(argv[1], "-ohtml") == 0) {
        require(!memmem(output, len, "<script", strlen("<script")));
    } else if (len > 0 && invocation->run != pin_command) {
        json_t *report = json_loadb(output, len, JSON_ALLOW_NUL | JSON_REJECT_DUPLICATES, NULL);
        require(json_is_object(report));
        json_decref(report);
    }
    free(output);
}

/* libFuzzer keeps pointers into each library that it has seen, so this one is never unloaded. */
__attribute__((constructor)) static void keep_plugin(void)
{
    require(dlopen(PLUGIN, RTLD_NOW));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct input input = input_write(data, size);
    for (size_t i = 0; i < COUNT_OF(invocations); i++)
        run(&invocations[i], input.path);
    input_remove(&input);
    return 0;
}
