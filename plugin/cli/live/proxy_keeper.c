#include "cli/live/proxy_keeper.h"

#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <libgen.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cli/util/terminal.h"

#define FOLDER_NAME "/osfilter-XXXXXX"
#define SOCKET_NAME "/api"

enum {
    READ_END,
    WRITE_END,
};

static void remove_folder(struct proxy_keeper *proxy)
{
    unlink(proxy->socket);
    rmdir(dirname(proxy->socket));
}

/* ---- In the keeper --------------------------------------------------------------------------- */

/* False at the end of the pipe. A login's prompt has no newline, so this waits for none. */
static bool relay_errors(int errors)
{
    char bytes[4096];
    const ssize_t len = read(errors, bytes, sizeof bytes);
    if (len > 0)
        kubectl_relay((struct text){ bytes, (size_t)len });
    return len > 0;
}

/* A login may still be waiting for its user. What that has started, such as a browser, is left. */
static void kill_with_children(pid_t kubectl)
{
    char pattern[64], *word = NULL;
    size_t size = 0;
    glob_t lists = { 0 };
    kill(kubectl, SIGSTOP);
    snprintf(pattern, sizeof pattern, "/proc/%d/task/*/children", kubectl);
    glob(pattern, GLOB_NOSORT, NULL, &lists);
    for (size_t i = 0; i < lists.gl_pathc; i++) {
        FILE *list = fopen(lists.gl_pathv[i], "r");
        for (long child; list && getdelim(&word, &size, ' ', list) > 0;)
            if ((child = strtol(word, NULL, 10)) > 0)
                kill((pid_t)child, SIGKILL);
        if (list)
            fclose(list);
    }
    free(word);
    globfree(&lists);
    kill(kubectl, SIGKILL);
    waitpid(kubectl, NULL, 0);
}

/* Runs with every signal blocked. */
static void keep(const struct buffer *words, const sigset_t *usual_mask, int lifeline, int output)
{
    int errors[2];
    const pid_t kubectl = pipe2(errors, O_CLOEXEC) == 0 ? fork() : -1;
    if (kubectl < 0)
        return;
    if (kubectl == 0) {
        dup2(output, STDOUT_FILENO);
        dup2(errors[WRITE_END], STDERR_FILENO);
        sigprocmask(SIG_SETMASK, usual_mask, NULL);
        kubectl_exec(words);
    }
    /* kubectl stays in our group, where a login may use the terminal. The keeper leaves it, so as to
     * outlast a SIGKILL to the whole group. */
    setpgid(0, 0);
    close(output);
    close(errors[WRITE_END]);

    struct pollfd watched[] = { { errors[READ_END], POLLIN }, { lifeline, POLLIN } };
    while (poll(watched, COUNT_OF(watched), -1) > 0 && !watched[1].revents)
        if (!relay_errors(errors[READ_END]))
            watched[0].fd = -1;
    kill_with_children(kubectl);
    if (poll(watched, 1, 0) > 0)
        relay_errors(errors[READ_END]);
}

/* ---- In the program -------------------------------------------------------------------------- */

static bool make_folder(struct proxy_keeper *proxy)
{
    /* A socket's path is short. */
    const char *parent = getenv("TMPDIR");
    if (!parent || !parent[0] ||
        strlen(parent) + sizeof FOLDER_NAME SOCKET_NAME > sizeof proxy->socket)
        parent = "/tmp";
    char *end = stpcpy(stpcpy(proxy->socket, parent), FOLDER_NAME);
    if (!mkdtemp(proxy->socket))
        return complain("cannot make a temporary folder in %s: %s", parent, strerror(errno));
    memcpy(end, SOCKET_NAME, sizeof SOCKET_NAME);
    return true;
}

static void put_arguments(struct buffer *words, const struct kubectl_flags *flags,
                          const char *socket)
{
    static const char fixed[] =
        "proxy\0--append-server-path\0"
        /* Go's expressions have no way to say "not GET" but this. */
        "--reject-methods=^([^G]|G[^E]|GE[^T]|GET.|GE?$)\0"
        /* A GET is enough to start these. */
        "--reject-paths=^/api/v1/(namespaces/[^/]+/)?(pods|nodes|services)/[^/]+/"
        "(exec|attach|portforward|proxy)";
    buffer_append(words, fixed, sizeof fixed);
    buffer_printf(words, "--unix-socket=%s%c", socket, '\0');
    kubectl_put_login(flags, words);
}

static bool fork_keeper(struct proxy_keeper *proxy, const struct kubectl_flags *flags,
                        const sigset_t *usual_mask)
{
    struct buffer words = { 0 };
    int lifeline[2] = { -1, -1 }, output[2] = { -1, -1 };
    put_arguments(&words, flags, proxy->socket);
    const bool is_ready =
        may_give_results() && pipe2(lifeline, O_CLOEXEC) == 0 && pipe2(output, O_CLOEXEC) == 0;
    proxy->keeper = is_ready ? fork() : -1;
    if (proxy->keeper == 0) {
        close(lifeline[WRITE_END]);
        keep(&words, usual_mask, lifeline[READ_END], output[WRITE_END]);
        remove_folder(proxy);
        _exit(EXIT_SUCCESS);
    }
    if (proxy->keeper < 0) {
        complain("cannot start kubectl: %s", strerror(errno));
        close(lifeline[WRITE_END]);
        close(output[READ_END]);
        remove_folder(proxy);
    }
    close(lifeline[READ_END]);
    close(output[WRITE_END]);
    proxy->lifeline = lifeline[WRITE_END];
    proxy->output = output[READ_END];
    buffer_free(&words);
    return proxy->keeper > 0;
}

bool proxy_keeper_start(struct proxy_keeper *proxy, const struct kubectl_flags *flags)
{
    sigset_t all, usual;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, &usual);
    const bool is_started = make_folder(proxy) && fork_keeper(proxy, flags, &usual);
    sigprocmask(SIG_SETMASK, &usual, NULL);
    return is_started;
}

bool proxy_keeper_await(struct proxy_keeper *proxy)
{
    char bytes[4096];
    for (ssize_t len; (len = read(proxy->output, bytes, sizeof bytes)) > 0;) {
        const struct text said = { bytes, (size_t)len };
        if (text_contains_any_case(said, "Starting to serve"))
            return true;
        kubectl_relay(said); /* such as a prompt for a user's name */
    }
    proxy_keeper_stop(proxy);
    return complain("cannot get to the cluster: 'kubectl proxy' did not start");
}

void proxy_keeper_stop(struct proxy_keeper *proxy)
{
    if (proxy->keeper <= 0)
        return;
    close(proxy->lifeline);
    waitpid(proxy->keeper, NULL, 0);
    close(proxy->output);
    proxy->keeper = 0;
}
