#include "cli/server/server.h"

#include <fcntl.h>
#include <malloc.h>
#include <signal.h>
#include <sys/param.h>
#include <sys/resource.h>
#include <unistd.h>

#include "cli/server/log.h"
#include "cli/server/port.h"
#include "cli/util/clock.h"
#include "cli/util/terminal.h"
#include "common/bounds.h"

struct server_flags server_flags(struct server_options *options)
{
    const char **tls = options->tls_paths;
    return (struct server_flags){ {
        { "listen", "HOST:PORT", "where to serve; :PORT is every address",
          .string = &options->listen },
        { "health-listen", "HOST:PORT",
          "also serve /healthz, /readyz and /metrics here, without TLS",
          .string = &options->health_listen },
        { "tls-cert", "FILE", "serve TLS with this certificate; reloaded as it changes",
          .string = &tls[TLS_CERTIFICATE] },
        { "tls-key", "FILE", "its private key", .string = &tls[TLS_KEY] },
        { "client-ca", "FILE", "require client certificates from this CA",
          .string = &tls[TLS_CLIENT_CA] },
        { "dry-run", NULL, "count and log what would be done, and do none of it",
          .on = &options->is_dry_run },
        { 0 },
    } };
}

static sigset_t stop_signals(void)
{
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGTERM);
    sigaddset(&signals, SIGINT);

    /* A blocked signal arrives even if it is ignored, which would undo nohup. */
    struct sigaction hangup;
    if (sigaction(SIGHUP, NULL, &hangup) == 0 && hangup.sa_handler != SIG_IGN)
        sigaddset(&signals, SIGHUP);
    return signals;
}

void server_prepare_process(void)
{
    sigset_t signals = stop_signals();
    pthread_sigmask(SIG_BLOCK, &signals, NULL);
    signal(SIGPIPE, SIG_IGN);
    log_start();

    /* The usual soft limit of 1,024 files is less than the connections alone may take. */
    struct rlimit files;
    if (getrlimit(RLIMIT_NOFILE, &files) == 0) {
        files.rlim_cur = files.rlim_max;
        setrlimit(RLIMIT_NOFILE, &files);
    }

    /* Each further arena would keep a peak of its own. */
#ifdef M_ARENA_MAX
    mallopt(M_ARENA_MAX, 1);
#endif
}

/* Left to itself, glibc raises these after each large body, and keeps the memory for good. */
static void give_back_large_blocks(const struct service *service)
{
#ifdef M_MMAP_THRESHOLD
    mallopt(M_MMAP_THRESHOLD, 8 * (int)service->ordinary_body);
    mallopt(M_TRIM_THRESHOLD, 32 * (int)service->ordinary_body);
#else
    (void)service;
#endif
}

/* Counts no further than every port could use. */
static size_t count_free_descriptors(void)
{
    const long limit = sysconf(_SC_OPEN_MAX);
    size_t count = 0;
    for (int fd = 0; fd < limit && count < (size_t)32 * MAX_CONNECTIONS; fd++)
        count += fcntl(fd, F_GETFD) < 0;
    return count;
}

/* Some are kept back for certificates and for the server's own requests. The probes' port has a
 * share of its own, so that neither port can shut the other. */
static bool share_descriptors(struct port *primary, struct port *health, bool has_health_port)
{
    const size_t least_reserve = 16, least_needed = 2 * least_reserve;
    const size_t unused = count_free_descriptors();
    if (unused < least_needed)
        return complain("the limit on open files (ulimit -n) leaves %zu free, and %zu are needed",
                        unused, least_needed);

    size_t for_ports = unused - MAX(unused / 8, least_reserve);
    size_t for_health = has_health_port ? for_ports / 8 : 0;
    port_set_limits(health, for_health);
    port_set_limits(primary, for_ports - for_health);
    if (primary->connections.limit < MAX_CONNECTIONS)
        inform("the limit on open files (ulimit -n) allows %zu connections",
               primary->connections.limit);
    return true;
}

static bool open_tls(struct server *server, const char *const paths[TLS_FILE_COUNT])
{
    if (!paths[TLS_CERTIFICATE] != !paths[TLS_KEY])
        return complain("--tls-cert and --tls-key go together");
    if (!paths[TLS_CERTIFICATE])
        return !paths[TLS_CLIENT_CA] || complain("--client-ca needs --tls-cert and --tls-key");
    server->tls = tls_open(paths);
    return server->tls != NULL;
}

static void serve(struct server *server, struct port *primary, struct port *health)
{
    const sigset_t signals = stop_signals();
    const struct timespec tick = clock_timespec(TICK_SECONDS);
    const unsigned ticks_per_second = (unsigned)(1 / TICK_SECONDS);
    for (unsigned ticks = 1; sigtimedwait(&signals, NULL, &tick) < 0; ticks++) {
        connections_tick(&primary->connections, MAX_IDLE_SECONDS);
        connections_tick(&health->connections, MAX_IDLE_SECONDS);
        if (server->tls && ticks % ticks_per_second == 0)
            tls_refresh(server->tls);
    }
}

/* Each response now closes its connection. One that is idle gets a moment, since its client may
 * just have sent a request. A second signal ends the wait. */
static void drain(struct server *server, struct port *primary)
{
    const double idle_grace = 1, longest_drain = 20;
    const sigset_t signals = stop_signals();
    const struct timespec tick = clock_timespec(TICK_SECONDS);
    const double start = clock_now();

    inform("draining");
    atomic_store(&server->is_draining, true);
    port_stop_accepting(primary);
    for (;;) {
        bool has_second_signal = sigtimedwait(&signals, NULL, &tick) > 0;
        double spent = clock_now() - start;
        size_t left = connections_tick(&primary->connections,
                                       spent < idle_grace ? MAX_IDLE_SECONDS : idle_grace);
        if (left == 0)
            return;
        if (has_second_signal || spent > longest_drain) {
            complain("stopping with %zu connection(s) still open", left);
            return;
        }
    }
}

bool server_run(const struct server_options *options, const struct service *service)
{
    struct server server = { .service = service, .is_dry_run = options->is_dry_run };
    struct port primary = { &server, { PTHREAD_MUTEX_INITIALIZER } };
    struct port health = { &server, { PTHREAD_MUTEX_INITIALIZER }, .is_health_only = true };
    server.connections = &primary.connections;
    request_start_metrics(service->routes);
    give_back_large_blocks(service);

    bool has_started = share_descriptors(&primary, &health, options->health_listen != NULL) &&
                       open_tls(&server, options->tls_paths) &&
                       (!options->health_listen ||
                        port_open(&health, "--health-listen", options->health_listen)) &&
                       port_open(&primary, "--listen", options->listen);
    if (has_started) {
        if (options->is_dry_run)
            inform("this is a dry run");
        serve(&server, &primary, &health);
        drain(&server, &primary);
    }
    port_close(&primary);
    port_close(&health);
    tls_close(server.tls);
    if (has_started)
        inform("stopped");
    return has_started;
}
