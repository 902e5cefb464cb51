#include "cli/kustomize/build.h"

#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "cli/input/reader.h"
#include "cli/kustomize/path.h"
#include "common/bounds.h"

enum {
    POLLS_A_SECOND = 200,
};

static const char wrapper_name[] = "kustomization.yaml";
static const int interruptions[] = { SIGINT, SIGTERM, SIGHUP };

static const char *path_in(const struct kustomize_build *build, const char *name,
                           char path[PATH_MAX])
{
    return path_join(path, text_of(build->wrapper), text_of(name)) ? path : "";
}

/* kustomize refuses a folder's absolute path, so the way to it climbs to the root. */
static bool write_wrapper(struct kustomize_build *build, const char *folder)
{
    char path[PATH_MAX];
    const char *temporary = getenv("TMPDIR");
    if (!path_join(path, text_of(temporary && temporary[0] ? temporary : "/tmp"),
                   text_of("osfilter-XXXXXX")) ||
        !mkdtemp(path) || !realpath(path, build->wrapper))
        return false;
    path_in(build, "built.yaml", build->output);

    struct buffer way = { 0 }, quoted = { 0 };
    for (const char *at = build->wrapper; *at; at++)
        buffer_puts(&way, *at == '/' ? "../" : "");
    buffer_puts(&way, folder + (folder[0] == '/'));
    buffer_put_quoted(&quoted, buffer_text(&way));
    FILE *file = fopen(path_in(build, wrapper_name, path), "we");
    if (file)
        fprintf(file, "resources: [%s]\nbuildMetadata: [originAnnotations]\n",
                buffer_string(&quoted));
    buffer_free(&way);
    buffer_free(&quoted);
    return file && fclose(file) == 0;
}

/* Returns an errno. */
static int start_kubectl(struct kustomize_build *build, pid_t *pid)
{
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, build->output, O_WRONLY | O_CREAT,
                                     0600);
    /* Its errors quote the files, Secrets among them. */
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);

    /* Should a Git address have gone unnoticed, it is still not fetched. */
    struct buffer environment = { 0 };
    for (char **variable = environ; *variable; variable++)
        if (!text_starts_with(text_of(*variable), "GIT_ALLOW_PROTOCOL="))
            buffer_append(&environment, variable, sizeof *variable);
    buffer_append(&environment, (const char *[]){ "GIT_ALLOW_PROTOCOL=none", NULL },
                  2 * sizeof(char *));

    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &build->signal_mask);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);

    char *argv[] = { (char *)"kubectl", (char *)"kustomize", build->wrapper, NULL };
    int cause = environment.failed ? ENOMEM
                                   : posix_spawnp(pid, argv[0], &actions, &attributes, argv,
                                                  BUFFER_ITEMS(&environment, char *));
    posix_spawn_file_actions_destroy(&actions);
    posix_spawnattr_destroy(&attributes);
    buffer_free(&environment);
    return cause;
}

static bool is_interrupted(void)
{
    sigset_t pending;
    sigpending(&pending);
    for (size_t i = 0; i < COUNT_OF(interruptions); i++)
        if (sigismember(&pending, interruptions[i]))
            return true;
    return false;
}

/* False if it had to be ended, as when it reads from a pipe. */
static bool wait_for(pid_t pid, int *status)
{
    for (int polls = 0; polls < MAX_KUSTOMIZE_SECONDS * POLLS_A_SECOND && !is_interrupted();
         polls++) {
        if (waitpid(pid, status, WNOHANG) != 0)
            return true;
        nanosleep(&(struct timespec){ 0, 1000000000 / POLLS_A_SECOND }, NULL);
    }
    kill(pid, SIGKILL);
    waitpid(pid, status, 0);
    return false;
}

bool kustomize_build_run(struct kustomize_build *build, const char *folder)
{
    *build = (struct kustomize_build){ 0 };
    sigset_t held;
    sigemptyset(&held);
    for (size_t i = 0; i < COUNT_OF(interruptions); i++)
        sigaddset(&held, interruptions[i]);
    sigprocmask(SIG_BLOCK, &held, &build->signal_mask);

    pid_t pid = 0;
    int status = -1, cause = 0;
    if (!write_wrapper(build, folder))
        buffer_printf(&build->problem, "a temporary folder cannot be written: %s", strerror(errno));
    else if ((cause = start_kubectl(build, &pid)) != 0)
        buffer_printf(&build->problem, "kubectl cannot be run: %s",
                      cause == ENOENT ? "it is not on the PATH" : strerror(cause));
    else if (!wait_for(pid, &status))
        buffer_printf(&build->problem,
                      "kubectl kustomize was interrupted, or took more than %d seconds",
                      MAX_KUSTOMIZE_SECONDS);
    else if (status != 0)
        buffer_puts(&build->problem, "kubectl kustomize fails on it: run that for the cause");
    return status == 0;
}

void kustomize_build_close(struct kustomize_build *build)
{
    char path[PATH_MAX];
    if (build->wrapper[0]) {
        unlink(path_in(build, wrapper_name, path));
        unlink(build->output);
        rmdir(build->wrapper);
    }
    buffer_free(&build->problem);
    sigprocmask(SIG_SETMASK, &build->signal_mask, NULL);
}

bool kustomize_build_origin(const struct kustomize_build *build, struct text annotation,
                            char real_path[PATH_MAX])
{
    char path[PATH_MAX];
    bool is_found = false;
    struct reader reader;
    reader_open_text(&reader, "", annotation);
    if (reader_next(&reader)) {
        struct source source;
        struct span root = document_root(&reader.document);
        source_open(&source, root.data, root.len);
        struct text origin = span_member_string(&source, root, "path");
        is_found = origin.data && path_join(path, text_of(build->wrapper), origin) &&
                   realpath(path, real_path);
        source_close(&source, NULL);
    }
    reader_close_quietly(&reader);
    return is_found;
}
