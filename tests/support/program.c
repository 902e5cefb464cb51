#include "support/program.h"

#include <check.h>
#include <fcntl.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "common/buffer.h"
#include "support/files.h"

enum {
    HIGHEST_STATUS = 2
};

/* The program, after its emulator if it was built for another processor. */
static const char *const command[] = { COMMAND };

/* The streams stay out of the test's folder, which the program may be told to search. */
static const char *const streams[] = { "../stdin", "../stdout", "../stderr" };

static pid_t start(const char *const *args)
{
    struct buffer argv = { 0 };
    buffer_append(&argv, command, sizeof command);
    do
        buffer_append(&argv, args, sizeof *args);
    while (*args++);

    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    for (int fd = 0; fd < (int)COUNT_OF(streams); fd++)
        posix_spawn_file_actions_addopen(
            &actions, fd, streams[fd], fd == STDIN_FILENO ? O_RDONLY : O_WRONLY | O_CREAT | O_TRUNC,
            0600);

    /* A sanitizer exits with 1 by default, which would pass for "the answer is no". */
    setenv("ASAN_OPTIONS", "exitcode=99", 0);
    setenv("UBSAN_OPTIONS", "exitcode=99", 0);

    pid_t pid;
    ck_assert_int_eq(
        posix_spawn(&pid, command[0], &actions, NULL, BUFFER_ITEMS(&argv, char *), environ), 0);
    posix_spawn_file_actions_destroy(&actions);
    buffer_free(&argv);
    return pid;
}

const struct run *run_as_typed(const char *input, const char *const *args)
{
    static struct run run;
    write_file(streams[STDIN_FILENO], input ? input : "");

    int how;
    ck_assert_int_gt(waitpid(start(args), &how, 0), 0);
    free(run.out);
    free(run.err);
    run.status = WEXITSTATUS(how);
    run.out = read_file(streams[STDOUT_FILENO], NULL);
    run.err = read_file(streams[STDERR_FILENO], NULL);
    ck_assert_msg(WIFEXITED(how) && run.status <= HIGHEST_STATUS, "the program crashed: %.3000s",
                  run.err);
    return &run;
}

static bool reads_images(const char *word)
{
    static const char *const commands[] = { "filter", "check", "pin", "pods", "webhook" };
    for (size_t i = 0; word && i < COUNT_OF(commands); i++)
        if (strcmp(word, commands[i]) == 0)
            return true;
    return false;
}

static void take_out(char *printed, const char *line)
{
    char *found = strstr(printed, line);
    if (found)
        memmove(found, found + strlen(line), strlen(found + strlen(line)) + 1);
}

const struct run *run_program(const char *input, const char *const *args)
{
    static const char *const no_images = "--images=false";
    struct buffer all = { 0 };
    const char *name = NULL;
    do {
        buffer_append(&all, args, sizeof *args);
        if (!name && reads_images(*args)) {
            name = *args;
            buffer_append(&all, &no_images, sizeof *args);
        }
    } while (*args++);
    const struct run *run = run_as_typed(input, BUFFER_ITEMS(&all, const char *));
    buffer_free(&all);
    if (name && (strcmp(name, "check") == 0 || strcmp(name, "pin") == 0)) {
        take_out(run->out, LIST_IS_ASSUMED);
        take_out(run->out, IMAGES_ARE_OFF);
        take_out(run->err, "osfilter: " LIST_IS_ASSUMED);
        take_out(run->err, "osfilter: " IMAGES_ARE_OFF);
    }
    return run;
}
