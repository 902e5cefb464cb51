#include "cli/edit/replace.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <linux/limits.h>
#include <signal.h>
#include <stdio.h>
#include <sys/xattr.h>
#include <unistd.h>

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

/* The new file has no name until it is whole, where the file system allows that. */
static bool write_and_rename(const char *path, const struct stat *old, struct text bytes,
                             const char **obstacle)
{
    char folder[PATH_MAX], temporary[PATH_MAX + 32], by_descriptor[32];
    snprintf(folder, sizeof folder, "%.*s/", (int)(strrchr(path, '/') - path), path);
    snprintf(temporary, sizeof temporary, "%s.osfilter-%ld", folder, (long)getpid());
    int file = access("/proc/self/fd", F_OK) == 0
                   ? open(folder, O_TMPFILE | O_WRONLY | O_CLOEXEC, 0600)
                   : -1;
    bool has_name = file < 0;
    if (has_name)
        file = open(temporary, O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, 0600);
    if (file < 0)
        return false;
    snprintf(by_descriptor, sizeof by_descriptor, "/proc/self/fd/%d", file);

    bool is_whole = write_all(file, bytes);
    if (is_whole)
        *obstacle = make_alike(file, path, old);
    is_whole = is_whole && !*obstacle && fsync(file) == 0;
    if (is_whole && !has_name)
        has_name = linkat(AT_FDCWD, by_descriptor, AT_FDCWD, temporary, AT_SYMLINK_FOLLOW) == 0;
    bool is_replaced = is_whole && has_name && rename(temporary, path) == 0;

    int cause = errno;
    close(file);
    if (has_name && !is_replaced)
        unlink(temporary);
    errno = cause;
    return is_replaced || *obstacle;
}

bool replace_file(const char *path, const struct stat *old, struct text bytes,
                  const char **obstacle)
{
    if (old->st_nlink > 1) {
        *obstacle = "it has another hard link, which would keep the old text";
        return true;
    }
    /* An interruption waits until no temporary file has a name. */
    sigset_t all, before;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, &before);
    bool is_fine = access(path, W_OK) == 0 && write_and_rename(path, old, bytes, obstacle);
    sigprocmask(SIG_SETMASK, &before, NULL);
    return is_fine;
}
