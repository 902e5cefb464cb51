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
#include "cli/util/clock.h"
#include "common/bounds.h"

/* The helper's descriptors, by number. The first three are files in memory, which unlike pipes never
 * block either side. The last is the reading end of a pipe that only this process can write to. */
enum {
    INPUT,
    OUTPUT,
    ERRORS,
    LIFELINE,
    FILE_COUNT
};

/* Returns errno, or 0. It gets a session of its own, so that its children can be killed with it. */
static int spawn(char *program, const int files[FILE_COUNT], pid_t *child)
{
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    for (int i = 0; i < FILE_COUNT; i++)
        posix_spawn_file_actions_adddup2(&actions, files[i], i);

    /* The servers block some signals and ignore another. */
    sigset_t none, all;
    sigemptyset(&none);
    sigfillset(&all);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &none);
    posix_spawnattr_setsigdefault(&attributes, &all);
    posix_spawnattr_setflags(&attributes,
                             POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF | POSIX_SPAWN_SETSID);

    int cause = posix_spawnp(child, program, &actions, &attributes,
                             (char *[]){ program, "get", NULL }, environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return cause;
}

/* Ctrl-C does not reach that session. So the kernel is to kill it when the pipe closes, however this
 * process ends. 0 takes that back. */
static void tie_to_lifeline(int lifeline, pid_t session)
{
    fcntl(lifeline, F_SETOWN, -session);
    fcntl(lifeline, F_SETSIG, SIGKILL);
    fcntl(lifeline, F_SETFL, O_ASYNC);
}

static bool is_overlong(int file)
{
    struct stat written;
    return fstat(file, &written) != 0 || written.st_size > ORDINARY_REGISTRY_BODY;
}

/* Returns NULL if it succeeded. It is not reaped, so that its id still names its session. */
static const char *await_exit(pid_t child, const int files[FILE_COUNT], bool (*should_end)(void *),
                              void *context)
{
    _Static_assert(MAX_HELPER_SECONDS == 20 && ORDINARY_REGISTRY_BODY == 64 << 10,
                   "the causes give the numbers");
    const double deadline = clock_now() + MAX_HELPER_SECONDS;
    siginfo_t end = { 0 };
    while (waitid(P_PID, (id_t)child, &end, WEXITED | WNOHANG | WNOWAIT) == 0 && end.si_pid == 0) {
        if (is_overlong(files[OUTPUT]) || is_overlong(files[ERRORS]))
            return "did not finish, and printed over 64 KiB";
        if (clock_now() > deadline)
            return "did not finish in 20 s";
        if (should_end(context))
            return "did not finish in time";
        poll(NULL, 0, 5);
    }
    return end.si_status == 0 ? NULL : "failed";
}

static void read_start(int file, size_t most, struct buffer *out)
{
    ssize_t len = buffer_reserve(out, most) ? pread(file, out->data, most, 0) : 0;
    out->len = len > 0 ? (size_t)len : 0;
    out->len = text_trim_end(buffer_text(out), WHITE_SPACE).len;
}

static const char *read_login(struct text output, struct buffer *login)
{
    struct source source;
    struct span user_span, secret_span;
    source_open(&source, output.data, output.len);
    span_pick_any_case(
        &source, span_of_source(&source),
        (struct pick[]){ { "Username", &user_span }, { "Secret", &secret_span }, { 0 } });
    const struct text user = span_string(&source, user_span);
    const struct text secret = span_string(&source, secret_span);
    if (text_is(user, "<token>"))
        buffer_printf(login, LOGIN_REFRESH "%.*s", TEXT_ARGS(secret));
    else if (secret.len > 0)
        login_put_basic(login, user, secret);
    return source_close(&source, NULL) == OSFILTER_OK ? NULL : "did not print a login in JSON";
}

/* `failure` is that of await_exit(). */
static const char *read_outputs(const int files[FILE_COUNT], const char *failure,
                                struct buffer *login, struct buffer *said)
{
    const size_t longest_words = 512;
    struct buffer printed = { 0 };
    read_start(files[OUTPUT], ORDINARY_REGISTRY_BODY, &printed);
    read_start(files[ERRORS], longest_words, said);
    const struct text output = buffer_text(&printed);
    /* Docker's own helpers print their error where the login would be. */
    if (failure && said->len == 0 && !memchr(output.data, '{', output.len))
        read_start(files[OUTPUT], longest_words, said);

    const char *fault = !failure ? read_login(output, login)
                        : text_contains_any_case(output, "credentials not found") ? NULL
                                                                                  : failure;
    buffer_free(&printed);
    return fault;
}

/* Where this process is a container's first, it inherits the helper's children, and reaps them too. */
static void end_session(pid_t child, bool has_failed)
{
    if (has_failed)
        kill(-child, SIGKILL);
    while (waitpid(-child, NULL, has_failed ? 0 : WNOHANG) > 0)
        continue;
}

const char *credential_helper_get(const char *name, const char *host,
                                  bool (*should_end)(void *context), void *context,
                                  struct buffer *login, struct buffer *said)
{
    const char *server = docker_server_name(host);
    struct buffer program = { 0 };
    buffer_printf(&program, "docker-credential-%s", name);

    int files[FILE_COUNT + 1] = { [LIFELINE] = -1, -1 };
    bool is_ready = buffer_string(&program)[0];
    for (int i = INPUT; i <= ERRORS; i++) {
        files[i] = memfd_create("helper", MFD_CLOEXEC);
        is_ready &= files[i] >= 0;
    }
    is_ready = is_ready && pipe2(&files[LIFELINE], O_CLOEXEC) == 0 &&
               pwrite(files[INPUT], server, strlen(server), 0) > 0;
    pid_t child = 0;
    const int cause = is_ready ? spawn(program.data, files, &child) : ENOMEM;

    const char *fault = cause == ENOENT ? "is not on the PATH" : "cannot be run";
    if (cause == 0) {
        tie_to_lifeline(files[LIFELINE], child);
        const char *failure = await_exit(child, files, should_end, context);
        fault = read_outputs(files, failure, login, said);
        tie_to_lifeline(files[LIFELINE], 0);
        end_session(child, failure || fault);
    }
    for (size_t i = 0; i < COUNT_OF(files); i++)
        close(files[i]);
    buffer_free(&program);
    return fault;
}
