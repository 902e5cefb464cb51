/* A test program defines add_tests(), and gets its main() from here. Each test runs in a process
 * and an empty working folder of its own. CK_FORK=no keeps them in one process, for a debugger. */
#ifndef SUPPORT_SUITE_H
#define SUPPORT_SUITE_H

#include <check.h>

#include "common/compiler.h"

void add_tests(TCase *tests);

/* Runs `test` once for each of the array's rows, as rows[_i]. */
#define ADD_ROWS(tests, test, rows) tcase_add_loop_test(tests, test, 0, (int)COUNT_OF(rows))

/* These name the row, or whatever else `what` says, when they fail. NULL equals only NULL. */
#define assert_same(what, found, expected) assert_same_at(__FILE__, __LINE__, what, found, expected)
#define assert_contains(what, text, part) assert_contains_at(__FILE__, __LINE__, what, text, part)
#define assert_number(what, found, expected) \
    assert_number_at(__FILE__, __LINE__, what, (long long)(found), (long long)(expected))

void assert_same_at(const char *file, int line, const char *what, const char *found,
                    const char *expected);
void assert_contains_at(const char *file, int line, const char *what, const char *text,
                        const char *part);
void assert_number_at(const char *file, int line, const char *what, long long found,
                      long long expected);

#endif
