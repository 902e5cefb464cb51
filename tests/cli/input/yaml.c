/* YAML means what it means to kubectl, within the limits. */
#include "cli/inputs.h"
#include "support/caps.h"

static const struct run *filter(const char *nodes)
{
    return RUN(nodes, "filter", "-o", "json", write_file("pod.yaml", "kind: Pod"), "-");
}

/* A node's name must be a string, so the output or the error shows what a scalar became. */
static const struct {
    const char *yaml;
    const char *string;
    const char *other;
} scalars[] = {
    { "y", NULL, "true" },
    { "yes", NULL, "true" },
    { "ON", NULL, "true" },
    { "n", NULL, "false" },
    { "Off", NULL, "false" },
    { "yEs", "yEs" },
    { "'yes'", "yes" },
    { "!!str yes", "yes" },
    { "|-\n    yes", "yes" },
    { "!!bool 'yes'", NULL, "true" },
    { "~", "" },
    { "Null", "" },
    { "nUll", "nUll" },
    { "010", NULL, "8" },
    { "0o10", NULL, "8" },
    { "0x1F", NULL, "31" },
    { "-0b11", NULL, "-3" },
    { "1_000", NULL, "1000" },
    { "+1", NULL, "1" },
    { "09", NULL, "9" },
    { "10.0", NULL, "10" },
    { "1.10", NULL, "1.1" },
    { "1e3", NULL, "1000" },
    { ".5", NULL, "0.5" },
    { "18446744073709551615", NULL, "18446744073709551615" },
    { "10.0.17763", "10.0.17763" },
    { "2024-01-02", "2024-01-02" },
    { "1:30", "1:30" },
    { "0x", "0x" },
    { "500m", "500m" },
    { "1e", "1e" },
    { "<<", "<<" },
};

START_TEST(resolves_a_scalar)
{
    const char *yaml = scalars[_i].yaml;
    const struct run *run = filter(formatted("metadata:\n  name: %s\n", yaml));
    if (scalars[_i].string)
        assert_verdicts(yaml, run, formatted("%s=Fits ", scalars[_i].string));
    else
        assert_refused(yaml, run,
                       formatted(":2: metadata.name: expected a string, found %s (quote it)",
                                 scalars[_i].other));
}
END_TEST

#define ANCHORS "x: [&a {name: a}, &b {name: b}, &s s, &key name]\n"

static const struct {
    const char *name;
    const char *metadata;
    const char *node_name;
} references[] = {
    { "an alias of a mapping", "*a", "a" },
    { "an alias of a scalar", "{name: *s}", "s" },
    { "an alias as a key", "{*key : c}", "c" },
    { "an anchor may be used again", "{x: &s t, name: *s}", "t" },
    { "the last key wins", "{name: a, name: c}", "c" },
    { "a merge", "{<<: *a}", "a" },
    { "a key overrides a merge before it", "{<<: *a, name: c}", "c" },
    { "a merge overrides a key before it", "{name: c, <<: *a}", "a" },
    { "the first of a list of merges wins", "{<<: [{}, *b, *a]}", "b" },
    { "a merge may hold a merge", "{x: &c {<<: *b}, <<: *c}", "b" },
    { "an empty merge", "{<<: {}, name: c, <<: []}", "c" },
    { "a quoted << is only a key", "{'<<': *a}", "" },
    { "keys need not be strings", "{1: a, true: b, name: c}", "c" },
};

START_TEST(follows_anchors_and_merges)
{
    assert_verdicts(references[_i].name,
                    filter(formatted(ANCHORS "metadata: %s\n", references[_i].metadata)),
                    formatted("%s=Fits ", references[_i].node_name));
}
END_TEST

static const struct {
    const char *yaml;
    const char *message;
} faults[] = {
    { "a: 1\nb: *c", ":2: an alias has no anchor" },
    { "a: &a\n  b: [*a]", ":2: an alias is inside its own anchor" },
    { "a: 1\n<<: b", ":2: << takes a mapping" },
    { "a: 1\n<<: [{}, b]", ":2: << takes a mapping" },
    { "a: 1\n[b]: c", ":2: a key must be a scalar" },
    { "a: &a []\n*a : c", ":2: a key must be a scalar" },
    { "a: [1,\n  2\nb: c", "invalid YAML" },
    { "a: &a [1]\n\nmetadata: *a", ":3: metadata: expected an object" },
};

START_TEST(refuses_with_a_line)
{
    assert_refused(faults[_i].yaml, filter(faults[_i].yaml), faults[_i].message);
}
END_TEST

/* ---- Limits: _i is 0 at the limit, and 1 a step over it --------------------------------------- */

static void assert_limit(const char *yaml, bool is_over, const char *message)
{
    cap_resources(1024);
    if (is_over)
        assert_refused("over the limit", filter(yaml), message);
    else
        assert_verdicts("at the limit", filter(yaml), "=Fits ");
}

static const char *nested(const char *inside, size_t levels)
{
    return formatted("%s%s%s", repeated("[", levels), inside, repeated("]", levels));
}

START_TEST(nesting)
{
    size_t over = (size_t)_i;
    assert_limit(formatted("a: %s", nested("", 511 + over)), over, "limit of 512");
    assert_limit(requoted("{'a': %s}", nested("", 511 + over)), over, "limit of 512");
    assert_limit(formatted("a: &a %s\nb: %s", nested("", 300), nested("*a", 211 + over)), over,
                 ":2: nesting is deeper than the limit of 512");
}
END_TEST

START_TEST(values_that_aliases_add)
{
    /* Each alias stands where one value was written, and brings a thousand more. */
    const char *yaml = formatted("a: &a [%s]\nb: &b [0]\nc: [%s%s]", repeated("0,", 1000),
                                 repeated("*a,", 1000), _i ? "*b" : "");
    assert_limit(yaml, _i, ":3: aliases add more values than the limit of 1000000");
}
END_TEST

START_TEST(bombs_are_refused_early)
{
    const char *laughs = "a0: &a0 [lol]\n", *merges = "a0: &a0 {k: v}\n";
    for (int i = 1; i < 40; i++) {
        laughs = formatted("%sa%d: &a%d [*a%d, *a%d]\n", laughs, i, i, i - 1, i - 1);
        merges = formatted("%sa%d: &a%d {<<: [*a%d, *a%d]}\n", merges, i, i, i - 1, i - 1);
    }
    assert_limit(laughs, true, "limit of 1000000");
    assert_limit(merges, true, "limit of 1000000");
    assert_limit(formatted("a: &a %s\nb: [%s]", repeated("x", 1 << 20), repeated("*a,", 10000)),
                 true, "limit of 128 MiB");
    assert_limit(formatted("a: %s", repeated("[", 1000000)), true, "limit of 512");
}
END_TEST

void add_tests(TCase *tests)
{
    ADD_ROWS(tests, resolves_a_scalar, scalars);
    ADD_ROWS(tests, follows_anchors_and_merges, references);
    ADD_ROWS(tests, refuses_with_a_line, faults);
    tcase_add_loop_test(tests, nesting, 0, 2);
    tcase_add_loop_test(tests, values_that_aliases_add, 0, 2);
    tcase_add_test(tests, bombs_are_refused_early);
}
