/* Settings, as a file and as a KRM function's config: a flag gets only what it allows, one that was
 * given keeps its value, and none that is forbidden is set. */
#include "cli/pin/function_config.h"
#include "cli/settings/file.h"
#include "fuzz/input_file.h"

static bool is_of_another_command(struct text key)
{
    return text_is(key, "exclude");
}

static void read_input(char *path, bool is_function)
{
    const char *system = "linux", *fail_on = NULL, *plugin = NULL, *authority = NULL;
    bool reads_images = true, fixes = false;
    struct buffer platforms = { 0 };
    struct settings settings = { 0 };
    const struct flag flags[] = {
        { "default-os", "linux|windows", .string = &system },
        { "fail-on", "error|warning", .string = &fail_on },
        { "images", NULL, .on = &reads_images },
        { "platforms", "LIST", .strings = &platforms },
        { "plugin", "PATH", .string = &plugin },
        { "registry-ca", "FILE", .string = &authority },
        { "fix", NULL, .on = &fixes },
        { 0 },
    };
    const struct usage usage = { .flags = { flags }, .given = &settings.given };
    char *argv[] = { "command", "--fail-on=error", NULL };
    require(flags_parse(&usage, 2, argv, &(struct operands){ 0 }) == PARSED);

    if (is_function) {
        struct walk walk = { 0 };
        require(walk_paths(&walk, (struct operands){ &path, 1 }));
        walk_load(&walk);
        function_config_read(&walk, &usage, &settings);
        walk_free(&walk);
    } else {
        settings_file_read(&(struct settings_file){ path }, &settings, &usage,
                           is_of_another_command);
        require(!authority && !fixes);
    }

    require(!plugin && strcmp(fail_on, "error") == 0);
    require(strcmp(system, "linux") == 0 || strcmp(system, "windows") == 0);
    for (size_t i = 0; i < BUFFER_COUNT(&platforms, const char *); i++) {
        const char *value = BUFFER_ITEMS(&platforms, const char *)[i];
        require(value[0] && settings_place(&settings, value));
    }
    buffer_free(&platforms);
    settings_release(&settings);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct input input = input_write(data, size);
    read_input(input.path, false);
    read_input(input.path, true);
    input_remove(&input);
    return 0;
}
