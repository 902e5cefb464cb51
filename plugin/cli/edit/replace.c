#include "cli/edit/replace.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <linux/limits.h>
#include <signal.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/xattr.h>
#include <unistd.h>

#include "cli/input/reader.h"

static bool fail(struct replacement *r, const char *cause)
{
    buffer_puts(&r->failure, cause);
    return false;
}

/* ---- The new file ---------------------------------------------------------------------------- */

static bool write_all(int file, struct text bytes)
{
    for (size_t written = 0; written < bytes.len;) {
        ssize_t len = write(file, bytes.data + written, bytes.len - written);
        if (len < 0)
            return false;
        written += (size_t)len;
    }
    return true;
}

/* An ACL is one of them. The new file may have been given one by its folder, which goes. */
static bool copy_attributes(const char *path, int file)
{
    char names[XATTR_LIST_MAX], value[XATTR_SIZE_MAX];
    fremovexattr(file, "system.posix_acl_access");
    ssize_t len = listxattr(path, names, sizeof names);
    if (len < 0)
        return errno == ENOTSUP;
    for (const char *name = names; name < names + len; name += strlen(name) + 1) {
        ssize_t size = getxattr(path, name, value, sizeof value);
        if (size < 0 || fsetxattr(file, name, value, (size_t)size, 0) != 0)
            return false;
    }
    return true;
}

static const char *make_alike(int file, const char *path, const struct stat *old)
{
    if (fchown(file, old->st_uid, old->st_gid) != 0)
        return "a new file could not be given its owner and group: run as its owner";
    if (!copy_attributes(path, file) || fchmod(file, old->st_mode & ALLPERMS) != 0)
        return "a new file could not be given its mode, ACL and other attributes";
    return NULL;
}

/* True if `temporary` names it. It has no name until it is whole, where the file system allows that. */
static bool write_new_file(struct replacement *r, const char *folder, const char *temporary)
{
    int file = access("/proc/self/fd", F_OK) == 0
                   ? open(folder, O_TMPFILE | O_WRONLY | O_CLOEXEC, 0600)
                   : -1;
    const bool has_name = file < 0;
    if (has_name)
        file = open(temporary, O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, 0600);
    if (file < 0)
        return fail(r, strerror(errno));
    char by_descriptor[32];
    snprintf(by_descriptor, sizeof by_descriptor, "/proc/self/fd/%d", file);

    bool is_whole = write_all(file, r->after);
    if (is_whole)
        r->obstacle = make_alike(file, r->path, r->status);
    is_whole =
        is_whole && !r->obstacle && fsync(file) == 0 &&
        (has_name || linkat(AT_FDCWD, by_descriptor, AT_FDCWD, temporary, AT_SYMLINK_FOLLOW) == 0);
    if (!is_whole && !r->obstacle)
        fail(r, strerror(errno));
    close(file);
    if (has_name && !is_whole)
        unlink(temporary);
    return is_whole;
}

/* ---- Other writers --------------------------------------------------------------------------- */

static bool is_same_time(struct timespec a, struct timespec b)
{
    return a.tv_sec == b.tv_sec && a.tv_nsec == b.tv_nsec;
}

/* Every change sets ctime, and no program can set it back. */
bool file_is_untouched(const char *path, const struct stat *old)
{
    struct stat now;
    return lstat(path, &now) == 0 && now.st_ino == old->st_ino &&
           is_same_time(now.st_ctim, old->st_ctim);
}

/* For a file that we renamed, which sets its ctime. */
static bool still_holds(const char *path, const struct stat *old, struct text bytes)
{
    struct stat now;
    struct buffer found = { 0 };
    const bool is_same = lstat(path, &now) == 0 && now.st_mode == old->st_mode &&
                         now.st_uid == old->st_uid && now.st_gid == old->st_gid &&
                         read_bytes(path, &found) && text_equal(buffer_text(&found), bytes);
    buffer_free(&found);
    return is_same;
}

/* Such a program would go on writing to a file with no name. The kernel then refuses a lease. */
static bool is_open_for_writing(int file)
{
    fcntl(file, F_SETSIG, SIGURG); /* Unlike SIGIO, it is ignored if the lease is broken. */
    if (fcntl(file, F_SETLEASE, F_RDLCK) != 0)
        return errno == EAGAIN;
    fcntl(file, F_SETLEASE, F_UNLCK);
    return false;
}

/* ---- Putting it in place --------------------------------------------------------------------- */

static bool exchange(const char *one, const char *other)
{
    return renameat2(AT_FDCWD, one, AT_FDCWD, other, RENAME_EXCHANGE) == 0;
}

static bool give_up(struct replacement *r, const char *temporary, const char *cause)
{
    unlink(temporary);
    return fail(r, cause);
}

/* What comes back is ours, unless there has been yet another save. */
static bool undo_exchange(struct replacement *r, const char *temporary, const char *cause)
{
    if (exchange(temporary, r->path) && still_holds(temporary, r->status, r->after))
        return give_up(r, temporary, cause);
    buffer_printf(&r->failure, "%s, and another version is in %s", cause, temporary);
    return false;
}

/* A save may come after any check. So the files are exchanged, and the one that came out is checked.
 * The lock is for other runs of this program, so that only one at a time has a file out. */
static bool put_in_place(struct replacement *r, int old_file, const char *temporary)
{
    if (flock(old_file, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
        return give_up(r, temporary, "another program has locked it");
    if (!file_is_untouched(r->path, r->status))
        return give_up(r, temporary, CHANGED_MEANWHILE);
    if (!exchange(temporary, r->path)) {
        const bool lacks_exchange = errno == EINVAL || errno == ENOSYS; /* as NFS does */
        return (lacks_exchange && rename(temporary, r->path) == 0) ||
               give_up(r, temporary, strerror(errno));
    }
    if (is_open_for_writing(old_file))
        return undo_exchange(r, temporary, "another program has it open for writing");
    if (!still_holds(temporary, r->status, r->before))
        return undo_exchange(r, temporary, CHANGED_MEANWHILE);
    unlink(temporary);
    return true;
}

bool replace_file(struct replacement *r)
{
    if (r->status->st_nlink > 1) {
        r->obstacle = "it has another hard link, which would keep the old text";
        return true;
    }
    const int old_file = access(r->path, W_OK) == 0 ? open(r->path, O_RDONLY | O_CLOEXEC) : -1;
    if (old_file < 0)
        return fail(r, strerror(errno));
    char folder[PATH_MAX], temporary[PATH_MAX + 32];
    snprintf(folder, sizeof folder, "%.*s/", (int)(strrchr(r->path, '/') - r->path), r->path);
    snprintf(temporary, sizeof temporary, "%s.osfilter-%ld", folder, (long)getpid());

    /* An interruption waits until no temporary file has a name. */
    sigset_t all, before;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, &before);
    const bool is_fine = write_new_file(r, folder, temporary) ? put_in_place(r, old_file, temporary)
                                                              : r->obstacle != NULL;
    close(old_file);
    sigprocmask(SIG_SETMASK, &before, NULL);
    return is_fine;
}
