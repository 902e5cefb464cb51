#include "cli/registry/credential_helper.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cli/registry/keyring.h"
#include "cli/registry/reference.h"
#include "common/bounds.h"

/* Returns errno, or 0. Its standard error is dropped, since it may hold a secret. */
static int spawn(char *program, int input, int output, pid_t *child)
{
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_adddup2(&files, input, STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&files, output, STDOUT_FILENO);
    posix_spawn_file_actions_addopen(&files, STDERR_FILENO, "/dev/null", O_WRONLY, 0);

    /* The servers block some signals and ignore another. */
    sigset_t none, all;
    sigemptyset(&none);
    sigfillset(&all);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &none);
    posix_spawnattr_setsigdefault(&attributes, &all);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);

    int cause = posix_spawnp(child, program, &files, &attributes,
                             (char *[]){ program, "get", NULL }, environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&files);
    return cause;
}

/* False if it had to be killed. */
static bool await_exit(pid_t child, int output, bool (*should_end)(void *), void *context,
                       int *status)
{
    struct stat written;
    while (waitpid(child, status, WNOHANG) == 0) {
        if (should_end(context) || fstat(output, &written) != 0 ||
            written.st_size > ORDINARY_REGISTRY_BODY) {
            kill(child, SIGKILL);
            waitpid(child, status, 0);
            return false;
        }
        poll(NULL, 0, 5);
    }
    return true;
}

static const char *read_login(struct text output, int status, struct buffer *login)
{
    if (status != 0)
        return text_contains_any_case(output, "credentials not found") ? NULL : "failed";

    struct source source;
    source_open(&source, output.data, output.len);
    const struct span root = span_of_source(&source);
    const struct text user = span_member_string(&source, root, "Username");
    const struct text secret = span_member_string(&source, root, "Secret");
    if (text_is(user, "<token>"))
        buffer_printf(login, LOGIN_REFRESH "%.*s", TEXT_ARGS(secret));
    else if (secret.len > 0)
        login_put_basic(login, user, secret);
    return source_close(&source, NULL) == OSFILTER_OK ? NULL : "did not print a login in JSON";
}

const char *credential_helper_get(const char *name, const char *host,
                                  bool (*should_end)(void *context), void *context,
                                  struct buffer *login)
{
    const char *server = strcmp(host, DOCKER_HUB) == 0 ? "https://index.docker.io/v1/" : host;
    struct buffer program = { 0 }, printed = { 0 };
    buffer_printf(&program, "docker-credential-%s", name);

    /* Files in memory, unlike pipes, never block either side. */
    int input = memfd_create("server", MFD_CLOEXEC), output = memfd_create("login", MFD_CLOEXEC);
    bool is_ready = input >= 0 && output >= 0 && pwrite(input, server, strlen(server), 0) > 0 &&
                    buffer_string(&program)[0] && buffer_reserve(&printed, ORDINARY_REGISTRY_BODY);
    pid_t child = 0;
    int status = 0, cause = is_ready ? spawn(program.data, input, output, &child) : ENOMEM;

    const char *fault = cause == ENOENT ? "is not on the PATH" : "cannot be run";
    if (cause == 0 && await_exit(child, output, should_end, context, &status)) {
        ssize_t len = pread(output, printed.data, ORDINARY_REGISTRY_BODY, 0);
        printed.len = len > 0 ? (size_t)len : 0;
        fault = read_login(buffer_text(&printed), status, login);
    } else if (cause == 0) {
        fault = "did not finish";
    }
    close(input);
    close(output);
    buffer_free(&program);
    buffer_free(&printed);
    return fault;
}
