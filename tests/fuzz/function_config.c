/* A KRM function's settings: each becomes one whole flag, and none chooses the library. */
#include "cli/pin/function_config.h"
#include "fuzz/input_file.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const char *string;
    bool is_on;
    struct buffer strings = { 0 }, arguments = { 0 };
    const struct usage usage = { .flags = { (struct flag[]){
                                     { "default-os", "linux|windows", .string = &string },
                                     { "images", NULL, .on = &is_on },
                                     { "platforms", "LIST", .strings = &strings },
                                     { "plugin", "PATH", .string = &string },
                                     { 0 },
                                 } } };
    struct input input = input_write(data, size);
    struct walk walk = { 0 };
    require(walk_paths(&walk, (struct operands){ (char *[]){ input.path }, 1 }));
    walk_load(&walk);

    if (function_config_read(&walk, &usage, &arguments))
        for (size_t at = 0; at < arguments.len; at += strlen(arguments.data + at) + 1) {
            const struct text flag = text_of(arguments.data + at);
            require(text_is(flag, "--images") || text_starts_with(flag, "--default-os=") ||
                    text_starts_with(flag, "--platforms="));
        }
    buffer_free(&arguments);
    walk_free(&walk);
    input_remove(&input);
    return 0;
}
