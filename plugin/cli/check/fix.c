#include "cli/check/fix.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <unistd.h>

#include "cli/check/edit.h"
#include "cli/check/findings.h"
#include "cli/input/reader.h"
#include "cli/util/terminal.h"

/* The workloads of one file. */
struct job {
    const struct inventory *inventory;
    struct workload *first;
    struct workload *end;
    struct buffer pins; /* struct selector_edit */
};

static const char *os_to_write(const struct job *job, const struct workload *workload)
{
    return workload->is_owned ? NULL : missing_os(job->inventory, workload);
}

static const char *list_pins(struct job *job)
{
    const char *obstacle = job->first->file->why_no_fix;
    for (const struct workload *workload = job->first; workload < job->end; workload++) {
        struct selector_edit pin = { workload->spec_line, os_to_write(job, workload) };
        if (!pin.os)
            continue;
        buffer_append(&job->pins, &pin, sizeof pin);
        if (workload->has_ineffective_key && !obstacle)
            obstacle = "a key in it is mis-cased or misplaced, and may be meant to name the OS";
        if (workload->is_doubted_by_patch && !obstacle)
            obstacle = "a kustomize patch for a workload in it may mean another OS";
    }
    return obstacle;
}

/* The new file takes the old one's mode, and its owner where that is allowed. */
static bool write_like(int descriptor, struct text bytes, const struct stat *old)
{
    for (size_t written = 0; written < bytes.len;) {
        ssize_t len = write(descriptor, bytes.data + written, bytes.len - written);
        if (len < 0)
            return false;
        written += (size_t)len;
    }
    return (fchown(descriptor, old->st_uid, old->st_gid) == 0 || errno == EPERM ||
            errno == EINVAL) &&
           fchmod(descriptor, old->st_mode & ALLPERMS) == 0 && fsync(descriptor) == 0;
}

/* Sets errno on failure. `path` is a real one, so a link to the file stays a link. */
static bool replace_file(const char *path, struct text bytes, const struct stat *old)
{
    char temporary[PATH_MAX + sizeof "/.osfilter-XXXXXX"];
    snprintf(temporary, sizeof temporary, "%.*s/.osfilter-XXXXXX", (int)(strrchr(path, '/') - path),
             path);
    int descriptor = access(path, W_OK) == 0 ? mkstemp(temporary) : -1;
    if (descriptor < 0)
        return false;
    bool is_replaced = write_like(descriptor, bytes, old) && rename(temporary, path) == 0;
    int cause = errno;
    close(descriptor);
    if (!is_replaced)
        unlink(temporary);
    errno = cause;
    return is_replaced;
}

/* False, with a complaint, if the system refused. */
static bool rewrite(struct job *job, const char **obstacle)
{
    const struct manifest_file *file = job->first->file;
    const char *path = file->input->real_path;
    struct buffer before = { 0 }, after = { 0 };
    struct stat status;
    bool is_fine = read_bytes(path, &before);
    if (is_fine)
        *obstacle = add_pins(buffer_text(&before), BUFFER_ITEMS(&job->pins, struct selector_edit),
                             BUFFER_COUNT(&job->pins, struct selector_edit), &after);
    is_fine = is_fine && stat(path, &status) == 0;
    if (is_fine && (status.st_mtim.tv_sec != file->modified.tv_sec ||
                    status.st_mtim.tv_nsec != file->modified.tv_nsec))
        *obstacle = "it changed while it was being checked";
    is_fine = is_fine && (*obstacle || replace_file(path, buffer_text(&after), &status));

    if (!is_fine)
        complain("%s: cannot fix it: %s", file->input->path, strerror(errno));
    buffer_free(&before);
    buffer_free(&after);
    return is_fine;
}

static void record_fixes(const struct job *job)
{
    const struct selector_edit *pin = BUFFER_ITEMS(&job->pins, struct selector_edit);
    size_t lines_added = 0;
    for (struct workload *workload = job->first; workload < job->end; workload++) {
        workload->line += lines_added;
        if (!os_to_write(job, workload))
            continue;
        workload->is_fixed = true;
        workload->assessment.schedulable = workload->assessment.pin;
        lines_added += pin++->lines_added;
    }
}

static bool fix_file(struct job *job)
{
    const char *obstacle = list_pins(job);
    if (job->pins.failed)
        return complain("out of memory");
    if (job->pins.len == 0)
        return true;
    if (!obstacle && !rewrite(job, &obstacle))
        return false;

    if (!obstacle)
        record_fixes(job);
    for (struct workload *workload = job->first; obstacle && workload < job->end; workload++)
        if (os_to_write(job, workload))
            workload->why_not_fixed = obstacle;
    return true;
}

bool fix_files(struct inventory *inventory)
{
    bool is_fine = true;
    for (size_t start = 0, end = 0; start < workload_count(inventory); start = end) {
        struct workload *first = workload_at(inventory, start);
        while (end < workload_count(inventory) && workload_at(inventory, end)->file == first->file)
            end++;
        struct job job = { inventory, first, first + (end - start) };
        is_fine &= fix_file(&job);
        buffer_free(&job.pins);
    }
    return is_fine;
}
