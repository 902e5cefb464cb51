#include "support/suite.h"

#include <errno.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Only a hang should reach this, even under emulation on a busy machine. */
enum {
    TIMEOUT_SECONDS = 300
};

/* libcheck gives up on a message of 4 KB. */
#define FAIL_AT(file, line, what, relation, found, expected)                                     \
    ck_abort_msg("%s:%d: %.300s\n  found:    %.1500s\n  " relation " %.1500s", file, line, what, \
                 (found) ? (found) : "NULL", (expected) ? (expected) : "NULL")

void assert_same_at(const char *file, int line, const char *what, const char *found,
                    const char *expected)
{
    if (found && expected ? strcmp(found, expected) != 0 : found != expected)
        FAIL_AT(file, line, what, "expected:", found, expected);
}

void assert_contains_at(const char *file, int line, const char *what, const char *text,
                        const char *part)
{
    if (!text || !strstr(text, part))
        FAIL_AT(file, line, what, "lacks:   ", text, part);
}

void assert_number_at(const char *file, int line, const char *what, long long found,
                      long long expected)
{
    if (found != expected)
        ck_abort_msg("%s:%d: %.1500s: found %lld, expected %lld", file, line, what, found,
                     expected);
}

static char scratch[] = "/tmp/osfilter-test-XXXXXX";

static void enter_empty_folder(void)
{
    char folder[] = "XXXXXX";
    ck_assert(chdir(scratch) == 0 && mkdtemp(folder) && chdir(folder) == 0);
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk)
{
    (void)status, (void)type, (void)walk;
    return remove(path);
}

int main(void)
{
    if (!mkdtemp(scratch)) {
        perror(scratch);
        return EXIT_FAILURE;
    }
    TCase *tests = tcase_create("all");
    tcase_set_timeout(tests, TIMEOUT_SECONDS);
    tcase_add_checked_fixture(tests, enter_empty_folder, NULL);
    add_tests(tests);

    Suite *suite = suite_create(program_invocation_short_name);
    suite_add_tcase(suite, tests);
    SRunner *runner = srunner_create(suite);
    srunner_run_all(runner, CK_ENV);
    bool has_passed = srunner_ntests_run(runner) > 0 && srunner_ntests_failed(runner) == 0;
    srunner_free(runner);

    nftw(scratch, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
    return has_passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
