#include "support/program.h"
#include "support/suite.h"

START_TEST(version_names_the_abi_and_the_vector_path)
{
    const struct run *run = RUN(NULL, "--version");
    assert_number(run->err, run->status, 0);
    assert_contains("--version", run->out, "ABI 1.0, vector path ");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, version_names_the_abi_and_the_vector_path);
}
