/* The vector and portable paths agree at every length and alignment, and stay inside their input. */
#include <sys/mman.h>
#include <unistd.h>

#include "common/buffer.h"
#include "common/tokenizer.h"
#include "lib/nodeset/spread.h"
#include "support/random.h"
#include "support/require.h"
#include "support/scanner_oracle.h"
#include "support/suite.h"
#include "support/test_strings.h"

enum {
    ROOM = 1 << 18
};

/* ROOM bytes between two pages that cannot be touched. */
static char *guarded_room(void)
{
    size_t page = (size_t)sysconf(_SC_PAGESIZE);
    char *area = mmap(NULL, ROOM + 2 * page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    require(area != MAP_FAILED && mprotect(area + page, ROOM, PROT_READ | PROT_WRITE) == 0);
    return area + page;
}

/* Scans the input up against each guard page. Its length decides its alignment at the second. */
static bool is_accepted(const char *json, size_t len)
{
    static char *room;
    room = room ? room : guarded_room();
    require(len <= ROOM);
    bool verdict = require_scanners_agree(memcpy(room, json, len), len);
    require(require_scanners_agree(memcpy(room + ROOM - len, json, len), len) == verdict);
    return verdict;
}

static const char *const valid_values[] = {
    "''",
    "'\\''",
    "'\\\\'",
    "'\\\\\\\\\\''",
    "'\\/\\b\\f\\n\\r\\t'",
    "'\\u0000\\u00E9\\u20ac\\ud83d\\ude00'",
    "'\x7F\xC2\x80\xE0\xA0\x80\xED\x9F\xBF\xF0\x90\x80\x80\xF4\x8F\xBF\xBF'",
    "'{[,: ]}'",
    "0",
    "-0.0e-0",
    "12345678901234567890.5E+10",
    "true",
    "false",
    "null",
    "{ }",
    "[\t\r\n]",
    "{'':{'\\\\':[[],{}]}}",
};

static const char *const invalid_values[] = {
    "'\\'",
    "'\\x41'",
    "'\\u12'",
    "'\\u12G4'",
    "'\\ude00'",
    "'\\ud83d'",
    "'\\ud83d\\u0041'",
    "'\\ud83d\\n1234'",
    "'\t'",
    "'\x1F'",
    "'\x80'",
    "'\xC0\x80'",
    "'\xC2'",
    "'\xE0\x9F\xBF'",
    "'\xED\xA0\x80'",
    "'\xF0\x8F\xBF\xBF'",
    "'\xF4\x90\x80\x80'",
    "'\xFF'",
    "'\xC2\x80\x80'",
    "'\xFF\\x'",
    "\\''",
    "''''",
    "-",
    "+1",
    "01",
    "1.",
    ".5",
    "1e",
    "1e+",
    "1 2",
    "0x1",
    "NaN",
    "tru",
    "t rue",
    "truee",
    "nul",
    "\f1",
    "\xC2\xA0{}",
    "[1,]",
    "[,]",
    "[1}",
    "{'a'}",
    "{'a':}",
    "{1:2}",
    "{'a':1,}",
    "{'a' 1}",
    "]",
    "/**/1",
};

/* Walks the value over two block boundaries, behind white space and then behind a string. */
static void assert_everywhere(const char *value, bool is_valid)
{
    for (int shift = 0; shift < 130; shift++) {
        const char *alone = requoted("%*s%s", shift, "", value);
        const char *inside = requoted("{'%*s':[%s]}", shift, "", value);
        assert_number(alone, is_accepted(WITH_LEN(alone)), is_valid);
        assert_number(inside, is_accepted(WITH_LEN(inside)), is_valid);
    }
}

START_TEST(a_valid_value_is_accepted_anywhere)
{
    assert_everywhere(valid_values[_i], true);
}
END_TEST

START_TEST(an_invalid_value_is_refused_anywhere)
{
    assert_everywhere(invalid_values[_i], false);
}
END_TEST

static const char *random_list(size_t count)
{
    struct buffer list = { 0 };
    for (size_t i = 0; i < count; i++) {
        buffer_printf(&list, "%c%*s", i ? ',' : '[', (int)random_below(4), "");
        buffer_puts(&list, ONE_OF(valid_values));
    }
    const char *json = requoted("%s]", buffer_string(&list));
    buffer_free(&list);
    return json;
}

START_TEST(input_may_end_at_any_byte)
{
    seed_random(1);
    const char *json = random_list(60);
    for (size_t len = 0; len <= strlen(json); len++)
        assert_number(json + len, is_accepted(json, len), len == strlen(json));
}
END_TEST

START_TEST(damaged_input_is_judged_as_jansson_judges_it)
{
    static const char bytes[] = "\"\\{}[],: \n0-.eu\x1F\x80\xC3\xF0";

    enum {
        ROUNDS = 3000
    };
    size_t accepted = 0;
    seed_random(2);
    for (int round = 0; round < ROUNDS; round++) {
        char *json = formatted("%s", random_list(1 + random_below(12)));
        size_t len = strlen(json), at = random_below(len);
        json[at] = ONE_OF(bytes);
        accepted += is_accepted(json, len);
    }
    ck_assert(accepted > ROUNDS / 20 && accepted < ROUNDS / 2);
}
END_TEST

/* The tokenizer stops after about a thousand tokens or 64 KB, in the middle of whatever is there. */
START_TEST(a_value_may_straddle_a_refill)
{
    const char *value = valid_values[_i];
    const char *tokens = repeated("1,", (TOKENS_WANTED + BLOCK_SIZE) / 2 - 2);
    for (int shift = -3; shift <= 1; shift++) {
        const char *dense = requoted("[%s%*s%s]", tokens, shift + 3, "", value);
        const char *sparse = requoted("['%*s',%s]", 65530 + shift, "", value);
        assert_number(value, is_accepted(WITH_LEN(dense)), true);
        assert_number(value, is_accepted(WITH_LEN(sparse)), true);
    }
}
END_TEST

START_TEST(one_value_may_span_many_refills)
{
    seed_random(3);
    const char *const inputs[] = {
        requoted("['%s']", repeated("é\\\\\\'", 30000)),
        formatted("[1,%s2]", repeated(" ", 200000)),
        formatted("[0.%s]", repeated("1", 5000)),
        random_list(5000),
    };
    for (size_t i = 0; i < COUNT_OF(inputs); i++) {
        assert_number(inputs[i], is_accepted(WITH_LEN(inputs[i])), true);
        assert_number(inputs[i], is_accepted(inputs[i], strlen(inputs[i]) - 1), false);
    }
}
END_TEST

START_TEST(a_block_may_hold_any_number_of_tokens)
{
    for (int digits = 1; digits < BLOCK_SIZE; digits++) {
        const char *item = formatted("%-*s,", BLOCK_SIZE - 1, repeated("7", (size_t)digits));
        const char *json = formatted("[%s0]", repeated(item, TOKENS_CAPACITY / (size_t)digits));
        assert_number(item, is_accepted(WITH_LEN(json)), true);
    }
}
END_TEST

/* `out` has as many bytes to spare behind it as `slack`, and the rest of its room before it. */
static void assert_spreads(const struct byte_table *table, const uint8_t *ids, size_t count,
                           uint8_t *out, size_t slack, enum vector_path path)
{
    enum {
        UNTOUCHED = 0xA5,
        MARGIN = 64
    };

    memset(out - MARGIN, UNTOUCHED, MARGIN + count + slack);
    spread(table, ids, count, out, path);
    for (const uint8_t *at = out - MARGIN; at < out + count + slack; at++)
        require(*at == (at >= out && at < out + count ? table->entries[ids[at - out]] : UNTOUCHED));
}

static const size_t table_sizes[] = { 1, 16, 17, 32, 33, 64, 65, 128, 129, 255, 256 };

START_TEST(spread_looks_up_each_id)
{
    uint8_t *ids_end = (uint8_t *)guarded_room() + ROOM,
            *out_end = (uint8_t *)guarded_room() + ROOM;
    struct byte_table table = { .used = table_sizes[_i] };
    seed_random(_i);
    for (size_t id = 0; id < COUNT_OF(table.entries); id++)
        table.entries[id] = (uint8_t)random_below(256);

    for (size_t count = 0; count <= 5000; count += count < 300 ? 1 : 4700) {
        uint8_t *ids = ids_end - count;
        for (size_t i = 0; i < count; i++)
            ids[i] = (uint8_t)random_below(table.used);
        assert_spreads(&table, ids, count, out_end - count, 0, VECTOR_PORTABLE);
        for (size_t slack = 0; slack < 32; slack++)
            assert_spreads(&table, ids, count, out_end - count - slack, slack, best_vector_path());
    }
}
END_TEST

void add_tests(TCase *tests)
{
    ADD_ROWS(tests, a_valid_value_is_accepted_anywhere, valid_values);
    ADD_ROWS(tests, an_invalid_value_is_refused_anywhere, invalid_values);
    tcase_add_test(tests, input_may_end_at_any_byte);
    tcase_add_test(tests, damaged_input_is_judged_as_jansson_judges_it);
    ADD_ROWS(tests, a_value_may_straddle_a_refill, valid_values);
    tcase_add_test(tests, one_value_may_span_many_refills);
    tcase_add_test(tests, a_block_may_hold_any_number_of_tokens);
    ADD_ROWS(tests, spread_looks_up_each_id, table_sizes);
}
