/* Runs the built program as a user would.
 *
 *     write_file("pod.yaml", ...);
 *     const struct run *run = RUN(nodes_json, "filter", "pod.yaml", "-");
 *     assert_number(run->err, run->status, 0);
 *
 * A crash or a sanitizer's report fails the test. The result lasts until the next run. */
#ifndef SUPPORT_PROGRAM_H
#define SUPPORT_PROGRAM_H

#include <stddef.h>

struct run {
    int status;
    char *out;
    char *err;
};

/* `input` is standard input; NULL is empty. `args` follow the program's name, and end with NULL. */
const struct run *run_as_typed(const char *input, const char *const *args);

/* The same, but a command that would read images starts with --images=false; and these two lines,
 * which `check` and `pin` print on nearly every run, are taken out of what it printed. */
const struct run *run_program(const char *input, const char *const *args);

#define LIST_IS_ASSUMED                                                                        \
    "The cluster is assumed to have linux/amd64, linux/arm64 and windows/amd64: give its own " \
    "platforms with --platforms, or in .osfilter.yaml.\n"
#define IMAGES_ARE_OFF "With --images=false, what the images are built for was not judged.\n"

#define RUN(input, ...) run_program(input, (const char *const[]){ __VA_ARGS__, NULL })
#define RUN_AS_TYPED(input, ...) run_as_typed(input, (const char *const[]){ __VA_ARGS__, NULL })

#endif
