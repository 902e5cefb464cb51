/* What the program asks of plugin/common, and the library does not. */
#include "common/span.h"
#include "support/suite.h"
#include "support/test_strings.h"

static const struct {
    const char *name;
    const char *stream;
    size_t len;
    bool is_final;
    bool is_fault;
} streams[] = {
    { "a value takes its white space with it", " {'a':1}\n{'b'", 9 },
    { "a cut value waits for more", "{'a':[tr", 0 },
    { "a cut escape waits for more", "{'a':'\\ud83d\\ud", 0 },
    { "a cut at the end of the stream is a fault", "{'a':[tr", 0, true, true },
    { "a fault far from the end cannot be mended",
      "{x                                                                       ", 0, false, true },
};

START_TEST(measures_the_first_value_of_a_stream)
{
    osfilter_error error;
    struct text stream = text_of(requoted("%s", streams[_i].stream));
    assert_number(streams[_i].name, span_measure_first(stream, streams[_i].is_final, &error),
                  streams[_i].len);
    assert_number(streams[_i].name, error.status != OSFILTER_OK, streams[_i].is_fault);
}
END_TEST

START_TEST(a_buffer_forgets_its_start)
{
    struct buffer buffer = { 0 };
    buffer_consume(&buffer, 0);
    buffer_puts(&buffer, "old new");
    buffer_consume(&buffer, strlen("old "));
    ck_assert_str_eq(buffer_string(&buffer), "new");
    buffer_free(&buffer);
}
END_TEST

START_TEST(a_buffer_refuses_a_size_that_would_wrap)
{
    struct buffer buffer = { 0 };
    buffer_puts(&buffer, "some");
    ck_assert(!buffer_reserve(&buffer, SIZE_MAX - 1) && buffer.failed);
    ck_assert_str_eq(buffer_string(&buffer), "");
    buffer_free(&buffer);
}
END_TEST

START_TEST(any_character_can_be_quoted)
{
    char all[128];
    for (size_t i = 0; i < sizeof all; i++)
        all[i] = (char)i;
    struct buffer buffer = { 0 };
    buffer_put_quoted(&buffer, (struct text){ all, sizeof all });
    json_t *string = tree_of(buffer_string(&buffer));
    ck_assert_uint_eq(json_string_length(string), sizeof all);
    ck_assert_mem_eq(json_string_value(string), all, sizeof all);
    buffer_free(&buffer);
}
END_TEST

static const char words[][5] = { "word", "Word", "woRd", "worD" };

START_TEST(a_word_is_found_wherever_it_stands_whole)
{
    const char *word = words[_i];
    char bytes[200];
    for (size_t at = 0; at + strlen(word) <= sizeof bytes; at++) {
        for (size_t i = 0; i < sizeof bytes; i++)
            bytes[i] = (char)(i % 4 == 1 ? 'x' : word[i % 4]);
        ck_assert(!text_contains((struct text){ bytes, sizeof bytes }, word));
        memcpy(bytes + at, word, 4);
        ck_assert(text_contains((struct text){ bytes, sizeof bytes }, word));
        ck_assert(text_contains((struct text){ bytes, at + 4 }, word));
        ck_assert(!text_contains((struct text){ bytes, at + 3 }, word));
        ck_assert(!text_contains((struct text){ bytes + at + 1, sizeof bytes - at - 1 }, word));
    }
}
END_TEST

static const struct {
    const char *name;
    const char *text;
    const char *digits;
    const char *rest;
} numbers[] = {
    { "digits end at any other byte", "012.5", "012", ".5" },
    { "or with the text", "9", "9", "" },
    { "a sign is no digit", "-1", "", "-1" },
    { "an empty text has none", "", "", "" },
};

START_TEST(takes_digits)
{
    struct text rest = text_of(numbers[_i].text);
    const struct text digits = text_take_digits(&rest);
    assert_same(numbers[_i].name, formatted("%.*s", TEXT_ARGS(digits)), numbers[_i].digits);
    assert_same(numbers[_i].name, formatted("%.*s", TEXT_ARGS(rest)), numbers[_i].rest);
}
END_TEST

static const struct {
    const char *name;
    const char *text;
    const char *without_start;
    const char *without_end;
} trimmings[] = {
    { "any of the bytes goes, but only at that end", " ,a b, ", "a b, ", " ,a b" },
    { "a text with none stays", "a", "a", "a" },
    { "one with nothing else goes", ", ,", "", "" },
};

START_TEST(trims)
{
    const char *name = trimmings[_i].name;
    const struct text text = text_of(trimmings[_i].text);
    const struct text end = text_trim_start(text, ", "), start = text_trim_end(text, ", ");
    assert_same(name, formatted("%.*s", TEXT_ARGS(end)), trimmings[_i].without_start);
    assert_same(name, formatted("%.*s", TEXT_ARGS(start)), trimmings[_i].without_end);
}
END_TEST

START_TEST(a_nul_is_not_trimmed)
{
    const struct text nul = { "", 1 };
    ck_assert_uint_eq(text_trim_start(nul, " ").len, 1);
    ck_assert_uint_eq(text_trim_end(nul, " ").len, 1);
}
END_TEST

void add_tests(TCase *tests)
{
    ADD_ROWS(tests, measures_the_first_value_of_a_stream, streams);
    tcase_add_test(tests, a_buffer_forgets_its_start);
    tcase_add_test(tests, a_buffer_refuses_a_size_that_would_wrap);
    ADD_ROWS(tests, a_word_is_found_wherever_it_stands_whole, words);
    tcase_add_test(tests, any_character_can_be_quoted);
    ADD_ROWS(tests, takes_digits, numbers);
    ADD_ROWS(tests, trims, trimmings);
    tcase_add_test(tests, a_nul_is_not_trimmed);
}
