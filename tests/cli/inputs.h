/* What the tests of `osfilter filter` give it, and how they read its answer. */
#ifndef CLI_INPUTS_H
#define CLI_INPUTS_H

#include <string.h>

#include "support/files.h"
#include "support/program.h"
#include "support/suite.h"
#include "support/test_strings.h"

#define WINDOWS_POD "kind: Pod\nspec:\n  os:\n    name: windows\n"
#define YAML_NODE(name, os)                                                                       \
    "---\nkind: Node\nmetadata:\n  name: " name "\nstatus: {nodeInfo: {operatingSystem: " os "}}" \
    "\n"
#define TWO_NODES YAML_NODE("l", "linux") YAML_NODE("w", "windows")

/* For assert_verdicts(), on TWO_NODES. */
#define ON_WINDOWS_ONLY "l=PodOSNotSupported w=Fits "
#define ON_BOTH "l=Fits w=Fits "

static inline const char *two_nodes(void)
{
    return write_file("nodes.yaml", TWO_NODES);
}

/* Reads the output of `-o json`. */
static inline void assert_verdicts(const char *what, const struct run *run, const char *expected)
{
    assert_same(what, run->err, "");
    const char *found = "";
    json_t *nodes = member_at(tree_of(run->out), "nodes");
    for (size_t i = 0; i < json_array_size(nodes); i++)
        found = formatted("%s%s=%s ", found,
                          json_string_value(member_at(json_array_get(nodes, i), "name")),
                          json_string_value(member_at(json_array_get(nodes, i), "reason")));
    assert_same(what, found, expected);
    assert_number(what, run->status, strstr(expected, "=Fits ") ? 0 : 1);
}

/* Status 2, no output, and one line that has `message` in it. */
static inline void assert_refused(const char *what, const struct run *run, const char *message)
{
    assert_contains(what, run->err, message);
    assert_number(what, run->status, 2);
    assert_same(what, run->out, "");
    assert_same(what, strchr(run->err, '\n'), "\n");
}

#endif
