#include "cli/render/process.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cli/util/clock.h"
#include "common/bounds.h"

static const int interruptions[] = { SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGPIPE };

sigset_t interruptions_hold(void)
{
    sigset_t held, before;
    sigemptyset(&held);
    for (size_t i = 0; i < COUNT_OF(interruptions); i++) {
        /* One that is ignored, as under nohup, would be pending all the same if it were held. */
        struct sigaction action;
        if (sigaction(interruptions[i], NULL, &action) == 0 && action.sa_handler != SIG_IGN)
            sigaddset(&held, interruptions[i]);
    }
    pthread_sigmask(SIG_BLOCK, &held, &before);
    return before;
}

bool is_interrupted(void)
{
    sigset_t pending;
    sigpending(&pending);
    for (size_t i = 0; i < COUNT_OF(interruptions); i++)
        if (sigismember(&pending, interruptions[i]))
            return true;
    return false;
}

void interruptions_release(const sigset_t *held)
{
    pthread_sigmask(SIG_SETMASK, held, NULL);
}

static void close_pipe(int *end)
{
    if (*end >= 0)
        close(*end);
    *end = -1;
}

/* posix_spawn() can neither tie the child's life to ours nor, before glibc 2.29, set its folder. */
static _Noreturn void become(char *const argv[], char *const environment[], const char *folder,
                             int output, int errors)
{
    sigset_t none;
    sigemptyset(&none);
    if (setpgid(0, 0) == 0 && prctl(PR_SET_PDEATHSIG, SIGKILL) == 0 && chdir(folder) == 0 &&
        dup2(output, STDOUT_FILENO) >= 0 && dup2(errors, STDERR_FILENO) >= 0 &&
        dup2(open("/dev/null", O_RDONLY), STDIN_FILENO) >= 0 &&
        sigprocmask(SIG_SETMASK, &none, NULL) == 0)
        execve(argv[0], argv, environment);
    _exit(127);
}

bool process_start(struct process *process, char *const argv[], char *const environment[],
                   const char *folder)
{
    int output[2] = { -1, -1 }, errors[2] = { -1, -1 };
    /* Were it ignored, the exit status would be lost. */
    signal(SIGCHLD, SIG_DFL);
    const pid_t pid = pipe2(output, O_CLOEXEC) == 0 && pipe2(errors, O_CLOEXEC) == 0 ? fork() : -1;
    if (pid == 0)
        become(argv, environment, folder, output[1], errors[1]);
    close_pipe(&output[1]);
    close_pipe(&errors[1]);
    if (pid < 0) {
        close_pipe(&output[0]);
        close_pipe(&errors[0]);
        return false;
    }
    setpgid(pid, pid);
    *process = (struct process){ pid, .deadline = clock_now() + MAX_RENDER_SECONDS,
                                 .pipes = { output[0], errors[0] } };
    return true;
}

static void end_process(struct process *process, enum process_end end)
{
    kill(-process->pid, SIGKILL);
    waitpid(process->pid, NULL, 0);
    for (size_t i = 0; i < STREAMS; i++)
        close_pipe(&process->pipes[i]);
    process->pid = 0;
    process->end = end;
}

static bool has_closed_its_pipes(const struct process *process)
{
    return process->pipes[OUTPUT] < 0 && process->pipes[ERRORS] < 0;
}

static void read_stream(struct process *process, enum stream stream)
{
    char part[64 << 10];
    const ssize_t len = read(process->pipes[stream], part, sizeof part);
    if (len <= 0 || !buffer_append(&process->written[stream], part, (size_t)len))
        close_pipe(&process->pipes[stream]);
}

static void end_if_due(struct process *process)
{
    /* It is reaped only after its group is killed, so that its number cannot be another's by then. */
    siginfo_t exit = { 0 };
    if (process->written[OUTPUT].len + process->written[ERRORS].len > MAX_RENDER_OUTPUT)
        end_process(process, PROCESS_WROTE_TOO_MUCH);
    else if (has_closed_its_pipes(process) &&
             waitid(P_PID, (id_t)process->pid, &exit, WEXITED | WNOHANG | WNOWAIT) == 0 &&
             exit.si_pid)
        end_process(process, exit.si_status == 0 ? PROCESS_SUCCEEDED : PROCESS_FAILED);
    else if (clock_now() > process->deadline)
        end_process(process, PROCESS_TOOK_TOO_LONG);
}

void processes_attend(struct process *processes, size_t count)
{
    struct pollfd polls[MOST_PROCESSES * STREAMS];
    int milliseconds = 50;
    for (size_t i = 0; i < count * STREAMS; i++) {
        const struct process *process = &processes[i / STREAMS];
        polls[i] = (struct pollfd){ process->pid ? process->pipes[i % STREAMS] : -1, POLLIN };
        if (process->pid && has_closed_its_pipes(process))
            milliseconds = 1;
    }
    poll(polls, count * STREAMS, milliseconds);
    for (size_t i = 0; i < count * STREAMS; i++)
        if (polls[i].revents)
            read_stream(&processes[i / STREAMS], i % STREAMS);
    for (size_t i = 0; i < count; i++)
        if (processes[i].pid)
            end_if_due(&processes[i]);
}

void process_release(struct process *process)
{
    if (process->pid)
        end_process(process, PROCESS_FAILED);
    for (size_t i = 0; i < STREAMS; i++)
        buffer_free(&process->written[i]);
    *process = (struct process){ 0 };
}
