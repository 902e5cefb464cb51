#include "cli/pods/logs.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#include "cli/input/encoding.h"
#include "cli/util/terminal.h"
#include "common/bounds.h"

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

bool print_wanted_logs(const struct pod_dump *dump)
{
    struct buffer out = { 0 };
    size_t wanted = 0;
    for (size_t i = 0; i < dump_pod_count(dump); i++) {
        const struct dumped_pod *pod = dump_pod_at(dump, i);
        for (size_t j = 0; pod->crashed_alike == pod && j < crashed_count(pod); j++) {
            const struct crashed_container *container = crashed_at(pod, j);
            if (has_valid_names(pod, container) && ++wanted <= MAX_LOGS_LISTED)
                buffer_printf(&out, "%s %s %s %s\n", namespace_of(pod), pod->name, container->name,
                              container->is_previous ? "previous" : "current");
        }
    }
    if (wanted > MAX_LOGS_LISTED)
        inform("%zu logs could explain a crash, and the limit is the first %d", wanted,
               MAX_LOGS_LISTED);
    return print_buffer(&out);
}

/* False, with errno set, if it cannot. */
static bool read_start(int folder, const char *name, struct buffer *out)
{
    char bytes[MAX_LOG_START];
    int file = openat(folder, name, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return false;
    ssize_t len = read(file, bytes, sizeof bytes);
    int cause = errno;
    close(file);
    if (len > 0)
        put_decoded(out, (struct text){ bytes, (size_t)len });
    errno = cause;
    return len >= 0;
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

/* Its log counts as read once one container's explains it, or every one has been seen. */
static bool read_pod_log(struct dumped_pod *pod, int folder, const char *folder_path)
{
    bool is_fine = true;
    size_t seen = 0, bytes = 0;
    for (size_t i = 0; is_fine && !pod->log.error && i < crashed_count(pod); i++) {
        const struct crashed_container *container = crashed_at(pod, i);
        if (!has_valid_names(pod, container))
            continue;
        struct buffer name = { 0 }, start = { 0 };
        buffer_printf(&name, "%s_%s_%s.log", namespace_of(pod), pod->name, container->name);
        if (!read_start(folder, buffer_string(&name), &start)) {
            is_fine = errno == ENOENT || errno == ENAMETOOLONG ||
                      complain("%s/%s: %s", folder_path, buffer_string(&name), strerror(errno));
        } else if (!is_lost(buffer_text(&start))) {
            judge_log(&pod->log, container->name, buffer_text(&start));
            seen++;
            bytes += start.len;
        }
        buffer_free(&name);
        buffer_free(&start);
    }
    pod->log.is_empty = bytes == 0;
    pod->log.is_read = pod->log.error || seen == crashed_count(pod);
    return is_fine;
}

bool read_logs(struct pod_dump *dump, const char *folder)
{
    int descriptor = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (descriptor < 0)
        return complain("%s: %s", folder, strerror(errno));
    bool is_fine = dump->has_logs = true;
    for (size_t i = 0; is_fine && i < dump_pod_count(dump); i++)
        if (needs_log(dump_pod_at(dump, i)))
            is_fine = read_pod_log(dump_pod_at(dump, i), descriptor, folder);
    close(descriptor);
    return is_fine;
}

const struct dumped_pod *log_witness(const struct dumped_pod *pod)
{
    const struct dumped_pod *witness = pod->log.is_read ? pod : pod->crashed_alike;
    return witness && witness->log.is_read ? witness : NULL;
}
