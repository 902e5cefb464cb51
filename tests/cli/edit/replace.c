/* Another program writes to a file at each moment of its replacement. */
#include "cli/edit/replace.h"

#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <stdio.h>
#include <sys/file.h>
#include <unistd.h>

#include "support/files.h"
#include "support/suite.h"
#include "support/test_strings.h"

#define PATH "./a.yaml"

/* ---- The other program. Its text is as long as the old one. ---------------------------------- */

static int kept_open = -1;

static void save_in_place(void)
{
    write_file(PATH, "new");
}

static void save_by_rename(void)
{
    ck_assert(rename(write_file("saved", "new"), PATH) == 0);
}

static void save_again(void)
{
    write_file(PATH, "newer");
}

static void save_with_the_old_time(void)
{
    struct stat old;
    ck_assert(stat(PATH, &old) == 0);
    save_in_place();
    ck_assert(utimensat(AT_FDCWD, PATH, (struct timespec[]){ old.st_atim, old.st_mtim }, 0) == 0);
}

static void make_private(void)
{
    ck_assert(chmod(PATH, 0400) == 0);
}

static void open_to_write_later(void)
{
    kept_open = open(PATH, O_WRONLY | O_CLOEXEC);
}

static void lock(void)
{
    kept_open = open(PATH, O_RDONLY | O_CLOEXEC);
    ck_assert(flock(kept_open, LOCK_EX) == 0);
}

static const struct row {
    const char *name;
    const char *text;    /* of the file afterwards */
    const char *failure; /* "" for none */
    void (*in_fsync)(void);
    void (*before_exchanges[2])(void);
    bool lacks_exchange;
    const char *set_aside;
} rows[] = {
    { "no other writer", "fixed", "" },
    { "a save in place during fsync", "new", CHANGED_MEANWHILE, save_in_place },
    { "a save by rename during fsync", "new", CHANGED_MEANWHILE, save_by_rename },
    { "a save that keeps the time", "new", CHANGED_MEANWHILE, save_with_the_old_time },
    { "a save in place after the last check", "new", CHANGED_MEANWHILE, NULL, { save_in_place } },
    { "a save by rename after it", "new", CHANGED_MEANWHILE, NULL, { save_by_rename } },
    { "a new mode after it", "old", CHANGED_MEANWHILE, NULL, { make_private } },
    { "a writer that has yet to write", "old", "open for writing", NULL, { open_to_write_later } },
    { "another run", "old", "has locked it", lock },
    { "a second save while the first is out",
      "new",
      "another version is in ./.osfilter-",
      NULL,
      { save_by_rename, save_again },
      .set_aside = "newer" },
    { "a file system with no exchange", "fixed", "", .lacks_exchange = true },
    { "a save on one", "new", CHANGED_MEANWHILE, save_by_rename, .lacks_exchange = true },
};

static const struct row *row;

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the linker's names */
int __wrap_fsync(int file);
int __wrap_renameat2(int from_folder, const char *from, int to_folder, const char *to,
                     unsigned flags);
int __real_renameat2(int from_folder, const char *from, int to_folder, const char *to,
                     unsigned flags);

int __wrap_fsync(int file)
{
    (void)file;
    if (row->in_fsync)
        row->in_fsync();
    return 0;
}

int __wrap_renameat2(int from_folder, const char *from, int to_folder, const char *to,
                     unsigned flags)
{
    static size_t calls;
    void (*write_first)(void) = row->before_exchanges[calls++ % 2];
    if (write_first)
        write_first();
    errno = EINVAL;
    return row->lacks_exchange ? -1 : __real_renameat2(from_folder, from, to_folder, to, flags);
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

START_TEST(what_another_program_wrote_is_kept)
{
    row = &rows[_i];
    struct stat status;
    ck_assert(stat(write_file(PATH, "old"), &status) == 0);
    struct replacement r = { PATH, &status, text_of("old"), text_of("fixed") };
    assert_number(row->name, replace_file(&r), !row->failure[0]);
    assert_contains(row->name, buffer_string(&r.failure), row->failure);
    assert_same(row->name, lasting(read_file(PATH, NULL)), row->text);

    glob_t left;
    const bool is_left = glob(".osfilter-*", 0, NULL, &left) == 0;
    assert_same(row->name, is_left ? lasting(read_file(left.gl_pathv[0], NULL)) : NULL,
                row->set_aside);
    globfree(&left);
    buffer_free(&r.failure);
    close(kept_open);
}
END_TEST

void add_tests(TCase *tests)
{
    ADD_ROWS(tests, what_another_program_wrote_is_kept, rows);
}
