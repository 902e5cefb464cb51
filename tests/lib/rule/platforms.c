/* A node set compares platforms only where their hashes collide, which no test of a set can force. */
#include "lib/fixtures.h"
#include "lib/rule/platform.h"

START_TEST(a_platform_equals_only_itself)
{
    /* Each differs from the first in one thing. */
    const struct text windows = text_of("windows");
    const struct node_facts nodes[] = {
        { .info = { windows } },
        { .info = { text_of("freebsd") } },
        { .info = { windows, .architecture = text_of("arm64") } },
        { .info = { windows, .kernel_version = text_of("10.0.20348.1") } },
        { .info = { windows, .kubelet_version = text_of("v1.33.0") } },
        { .info = { windows }, .labels[LABEL_BETA_OS] = windows },
    };
    struct buffer scratch = { 0 }, other_scratch = { 0 };
    struct platform platform, other;
    for (size_t i = 0; i < COUNT_OF(nodes); i++) {
        require(platform_describe(&platform, &nodes[i], &scratch));
        for (size_t j = 0; j < COUNT_OF(nodes); j++) {
            require(platform_describe(&other, &nodes[j], &other_scratch));
            assert_number(formatted("%zu and %zu", i, j), platform_equal(&platform, &other),
                          i == j);
        }
    }
    buffer_free(&scratch);
    buffer_free(&other_scratch);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_platform_equals_only_itself);
}
