#include "cli/pods/logs.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/input/encoding.h"
#include "cli/util/terminal.h"

static const char *namespace_of(const struct dumped_pod *pod)
{
    return pod->namespace[0] ? pod->namespace : "default";
}

/* The API server allows no other, and any other could be taken for a path or a flag. */
static bool is_valid_name(const char *name)
{
    return ascii_is_alnum(name[0]) && !name[strspn(name, "abcdefghijklmnopqrstuvwxyz0123456789.-")];
}

static bool has_valid_names(const struct dumped_pod *pod, const struct crashed_container *container)
{
    return is_valid_name(namespace_of(pod)) && is_valid_name(pod->name) &&
           is_valid_name(container->name);
}

static size_t crashed_count(const struct dumped_pod *pod)
{
    return BUFFER_COUNT(&pod->status.crashed, struct crashed_container);
}

static const struct crashed_container *crashed_at(const struct dumped_pod *pod, size_t index)
{
    return &BUFFER_ITEMS(&pod->status.crashed, struct crashed_container)[index];
}

struct wanted_logs find_wanted_logs(const struct pod_dump *dump)
{
    struct wanted_logs wanted = { 0 };
    size_t count = 0;
    for (size_t i = 0; i < dump_pod_count(dump); i++) {
        const struct dumped_pod *pod = dump_pod_at(dump, i);
        for (size_t j = 0; pod->crashed_alike == pod && j < crashed_count(pod); j++)
            if (has_valid_names(pod, crashed_at(pod, j)) && ++count <= MAX_LOGS_LISTED)
                wanted.logs[wanted.count++] = (struct wanted_log){ pod, crashed_at(pod, j) };
    }
    if (count > MAX_LOGS_LISTED)
        inform("%zu logs could explain a crash, and the limit is the first %d", count,
               MAX_LOGS_LISTED);
    return wanted;
}

bool print_wanted_logs(const struct pod_dump *dump)
{
    struct buffer out = { 0 };
    const struct wanted_logs wanted = find_wanted_logs(dump);
    for (const struct wanted_log *log = wanted.logs; log < wanted.logs + wanted.count; log++)
        buffer_printf(&out, "%s %s %s %s\n", namespace_of(log->pod), log->pod->name,
                      log->container->name, log->container->is_previous ? "previous" : "current");
    return print_buffer(&out);
}

void keep_log(struct wanted_log *log, struct text start)
{
    log->is_kept = true;
    log->len = start.len < sizeof log->start ? start.len : sizeof log->start;
    memcpy(log->start, start.data, log->len);
}

/* The kubelet answers in these words, and with success, for a container that it has removed. */
static bool is_lost(struct text log)
{
    return text_starts_with(log, "unable to retrieve container logs for ") ||
           text_starts_with(log, "failed to try resolving symlinks in path ");
}

static void judge_log(struct pod_log *log, const char *container, struct text start)
{
    struct text line;
    log->error = find_logged_error(start, &line);
    if (log->error) {
        log->container = container;
        buffer_append(&log->line, line.data, line.len);
    }
}

/* Keeps the log if it is there. False, having complained, on failure. */
typedef bool log_reader(const void *context, struct wanted_log *log);

/* Its log counts as read once one container's explains it, or every one has been seen. */
static bool read_pod_log(struct dumped_pod *pod, log_reader *read_log, const void *context)
{
    bool is_fine = true;
    size_t seen = 0, bytes = 0;
    for (size_t i = 0; is_fine && !pod->log.error && i < crashed_count(pod); i++) {
        struct wanted_log log = { pod, crashed_at(pod, i) };
        struct buffer start = { 0 };
        is_fine = !has_valid_names(pod, log.container) || read_log(context, &log);
        if (log.len > 0)
            put_decoded(&start, (struct text){ log.start, log.len });
        if (log.is_kept && !is_lost(buffer_text(&start))) {
            judge_log(&pod->log, log.container->name, buffer_text(&start));
            seen++;
            bytes += start.len;
        }
        buffer_free(&start);
    }
    pod->log.is_empty = bytes == 0;
    pod->log.is_read = pod->log.error || seen == crashed_count(pod);
    return is_fine;
}

static bool read_pod_logs(struct pod_dump *dump, log_reader *read_log, const void *context)
{
    bool is_fine = dump->has_logs = true;
    for (size_t i = 0; is_fine && i < dump_pod_count(dump); i++)
        if (needs_log(dump_pod_at(dump, i)))
            is_fine = read_pod_log(dump_pod_at(dump, i), read_log, context);
    return is_fine;
}

static bool copy_kept_log(const void *context, struct wanted_log *log)
{
    const struct wanted_logs *wanted = context;
    for (size_t i = 0; i < wanted->count; i++)
        if (wanted->logs[i].pod == log->pod && wanted->logs[i].container == log->container)
            *log = wanted->logs[i];
    return true;
}

void judge_kept_logs(struct pod_dump *dump, const struct wanted_logs *wanted)
{
    read_pod_logs(dump, copy_kept_log, wanted);
}

/* False, with errno set, if it cannot. */
static bool read_start(const char *path, struct wanted_log *log)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return errno == ENOENT || errno == ENAMETOOLONG;
    if (!S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode)) {
        inform("%s is no regular file, so it is not read", path);
        return true;
    }
    const int file = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (file < 0)
        return false;
    const ssize_t len = read(file, log->start, sizeof log->start);
    const int cause = errno;
    close(file);
    log->is_kept = len >= 0;
    log->len = log->is_kept ? (size_t)len : 0;
    errno = cause;
    return log->is_kept;
}

static bool read_log_file(const void *folder, struct wanted_log *log)
{
    struct buffer path = { 0 };
    buffer_printf(&path, "%s/%s_%s_%s.log", (const char *)folder, namespace_of(log->pod),
                  log->pod->name, log->container->name);
    const char *name = buffer_string(&path);
    const bool is_fine = read_start(name, log) || complain("%s: %s", name, strerror(errno));
    buffer_free(&path);
    return is_fine;
}

bool read_logs(struct pod_dump *dump, const char *folder)
{
    const int descriptor = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (descriptor < 0)
        return complain("%s: %s", folder, strerror(errno));
    close(descriptor);
    return read_pod_logs(dump, read_log_file, folder);
}

const struct dumped_pod *log_witness(const struct dumped_pod *pod)
{
    const struct dumped_pod *witness = pod->log.is_read ? pod : pod->crashed_alike;
    return witness && witness->log.is_read ? witness : NULL;
}
