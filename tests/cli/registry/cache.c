/* The bounded cache. */
#include <math.h>

#include "cli/registry/cache.h"
#include "cli/util/memory.h"
#include "support/suite.h"
#include "support/test_strings.h"

static bool has(struct cache *cache, const char *key)
{
    struct buffer value = { 0 };
    bool is_found = cache_get(cache, text_of(key), &value);
    buffer_free(&value);
    return is_found;
}

START_TEST(the_least_recently_used_goes_first)
{
    struct cache *cache = cache_new(4096);
    cache_put(cache, text_of("used"), text_of("v"), INFINITY);
    for (int i = 0; i < 200; i++) {
        cache_put(cache, text_of(formatted("%d", i)), text_of("v"), INFINITY);
        ck_assert(has(cache, "used"));
        ck_assert_uint_le(cache_bytes(cache), 4096);
    }
    ck_assert(has(cache, "190") && !has(cache, "0"));
    cache_free(cache);
}
END_TEST

START_TEST(a_value_expires_or_is_dropped)
{
    struct cache *cache = cache_new(4096);
    cache_put(cache, text_of("key"), text_of("v"), 1e-12);
    ck_assert(!has(cache, "key"));
    cache_put(cache, text_of("key"), text_of("v"), 0);
    ck_assert_uint_eq(cache_bytes(cache), 0);
    cache_free(cache);
}
END_TEST

static double ask_while_making(void *cache, struct buffer *out)
{
    ck_assert(!cache_get_or_make(cache, text_of("key"), 0, NULL, NULL, out));
    buffer_puts(out, "made");
    return INFINITY;
}

START_TEST(a_value_is_made_once_and_awaited_only_until_the_deadline)
{
    struct cache *cache = cache_new(4096);
    struct buffer value = { 0 };
    ck_assert(cache_get_or_make(cache, text_of("key"), 0, ask_while_making, cache, &value));
    ck_assert(cache_get_or_make(cache, text_of("key"), 0, NULL, NULL, &value));
    assert_same("the value", buffer_string(&value), "made");
    buffer_free(&value);
    cache_free(cache);
}
END_TEST

static double make_without_memory(void *context, struct buffer *out)
{
    (void)context;
    buffer_puts(out, "a part");
    memory_note(OSFILTER_ERROR_MEMORY);
    return INFINITY;
}

START_TEST(a_value_made_while_memory_ran_out_is_refused)
{
    struct cache *cache = cache_new(4096);
    struct buffer value = { 0 };
    ck_assert(!cache_get_or_make(cache, text_of("key"), 0, make_without_memory, NULL, &value));
    ck_assert(!has(cache, "key"));
    buffer_free(&value);
    cache_free(cache);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, the_least_recently_used_goes_first);
    tcase_add_test(tests, a_value_expires_or_is_dropped);
    tcase_add_test(tests, a_value_is_made_once_and_awaited_only_until_the_deadline);
    tcase_add_test(tests, a_value_made_while_memory_ran_out_is_refused);
}
