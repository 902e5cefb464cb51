/* An input as a file in memory, alone in a folder, so that a relative path in it leads nowhere. */
#ifndef FUZZ_INPUT_FILE_H
#define FUZZ_INPUT_FILE_H

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "fuzz/target.h"

#define INPUT_FOLDER "/dev/shm/osfilter-fuzz-XXXXXX"

struct input {
    char folder[sizeof INPUT_FOLDER];
    char path[sizeof INPUT_FOLDER "/input"];
};

static inline struct input input_write(const void *data, size_t size)
{
    struct input input = { INPUT_FOLDER };
    require(mkdtemp(input.folder));
    snprintf(input.path, sizeof input.path, "%s/input", input.folder);
    FILE *file = fopen(input.path, "w");
    require(file && (size == 0 || fwrite(data, size, 1, file) == 1) && fclose(file) == 0);
    return input;
}

static inline void input_remove(const struct input *input)
{
    require(unlink(input->path) == 0 && rmdir(input->folder) == 0);
}

#endif
