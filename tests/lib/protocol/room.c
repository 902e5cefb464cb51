/* Near each limit, we write only what we can give back, and say what is left to the author. */
#include "lib/protocol/additions.h"

#define AMD64 USES("amd64")

static const char *terms(size_t count)
{
    return formatted(POD(AMD64 "," TERMS("%s" TERM(IN_ZONE))),
                     repeated(TERM(IN_ZONE) ",", count - 1));
}

static const char *variables(size_t count)
{
    return formatted(DAEMON_SET("", POD("'containers':[{'image':'amd64','env':[%s{}]}]")),
                     repeated("{'name':'a'},", count));
}

static const char *argument(size_t bytes)
{
    return formatted(POD("'containers':[{'image':'amd64','args':['%s']}]"), repeated("x", bytes));
}

static const char *annotation(size_t bytes)
{
    return formatted(POD_WITH(NOTES("'a':'%s','b':'\\n'"), AMD64), repeated("x", bytes));
}

enum written {
    ALL,
    THE_PIN,
    NOTHING,
};

static const struct {
    const char *name;
    const char *(*object)(size_t size);
    size_t size;
    enum written written;
} rows[] = {
    { "terms that have room for ours", terms, 2250, ALL },
    { "terms that would pass the limit with ours", terms, 3000, THE_PIN },
    { "terms that are past it", terms, 5000, THE_PIN },
    { "a template that can be compared", variables, 14900, ALL },
    { "one that could not be with ours", variables, 14990, NOTHING },
    { "a pod that a review can hold twice", argument, (4 << 20) - (65 << 10), ALL },
    { "one that it cannot", argument, 4 << 20, NOTHING },
    { "annotations with room for ours", annotation, (255 << 10) - 4, ALL },
    { "annotations that would be refused with ours", annotation, (256 << 10) - 50, NOTHING },
    { "annotations that are refused without them too", annotation, 256 << 10, ALL },
};

START_TEST(what_is_written_is_given_back)
{
    const osfilter_options options = with_images(0);
    const char *name = rows[_i].name, *object = requoted("%s", rows[_i].object(rows[_i].size));
    const bool is_daemon_set = rows[_i].object == variables;
    const struct admitted created = admit_with(
        requoted(is_daemon_set ? NEW_DAEMON_SET("%s") : NEW_POD("%s"), object), &options, 0);
    if (rows[_i].written == ALL)
        assert_same(name, created.warning, NULL);
    else
        assert_contains(name, created.warning, "too large");
    assert_same(name, created.outcome,
                rows[_i].written == NOTHING ? "skipped/too-large" : "patched/image");
    if (rows[_i].written == NOTHING) {
        assert_json(name, created.patched, NULL);
        return;
    }

    const char *stored = dump_of(created.patched);
    ck_assert_int_eq(strstr(stored, "NotIn") != NULL, rows[_i].written == ALL);
    const char *update = requoted(
        is_daemon_set ? CHANGED_DAEMON_SET("%s", "%s") : CHANGED_POD("%s", "%s"), stored, object);
    ck_assert_uint_le(strlen(update), 8 << 20);
    ck_assert_msg(json_equal(admit_with(update, &options, 0).patched, created.patched), "%s", name);
}
END_TEST

void add_tests(TCase *tests)
{
    ADD_ROWS(tests, what_is_written_is_given_back, rows);
}
