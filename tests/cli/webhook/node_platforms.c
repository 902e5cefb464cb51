/* The list behind the entry `nodes`, as days pass. */
#include "cli/webhook/node_platforms.h"

#include <math.h>
#include <stdio.h>

#include "common/bounds.h"
#include "support/require.h"
#include "support/suite.h"

#define AMD64 "linux/amd64"
#define BOTH AMD64 " linux/arm64"
#define ODD_BUILDS                                                                \
    "windows/amd64:10.0.19001 windows/amd64:10.0.19002 windows/amd64:10.0.19003 " \
    "windows/amd64:10.0.19004 "                                                   \
    "windows/amd64:10.0.19005 windows/amd64:10.0.19006 windows/amd64:10.0.19007 " \
    "windows/amd64:10.0.19008"
#define ONE_MORE "windows/amd64:10.0.19009"
#define ASSUMED                                                \
    BOTH " windows/amd64:10.0.17763 windows/amd64:10.0.20348 " \
         "windows/amd64:10.0.25398 windows/amd64:10.0.26100"

_Static_assert(MAX_OTHER_BUILDS == 8, "ODD_BUILDS fills a list");

enum {
    HOUR = 3600
};

/* At that hour the Nodes have these platforms, or have not been listed. */
struct step {
    double hour;
    const char *nodes;
    const char *listed;
    enum platforms_gap gap;
};

static const struct {
    const char *name;
    const char *entries;
    struct step steps[5];
} rows[] = {
    { "a platform stays for a day after its last Node",
      "nodes",
      { { 0, BOTH, BOTH }, { 100, AMD64, BOTH }, { 123.9, AMD64, BOTH }, { 124, AMD64, AMD64 } } },
    { "a Node that comes back starts the day again",
      "nodes",
      { { 0, BOTH, BOTH },
        { 1, AMD64, BOTH },
        { 20, BOTH, BOTH },
        { 21, AMD64, BOTH },
        { 44, AMD64, BOTH } } },
    { "the order does not depend on which came first",
      "nodes",
      { { 0, "linux/arm64", "linux/arm64" }, { 1, BOTH, BOTH } } },
    { "a named platform never goes",
      "nodes,linux/arm64",
      { { 0, BOTH, BOTH }, { 1, AMD64, BOTH }, { 99, AMD64, BOTH } } },
    { "the assumed ones stand in before the first list, and are not remembered",
      "nodes",
      { { 0, NULL, ASSUMED, NODES_NOT_LISTED }, { 0, AMD64, AMD64 } } },
    { "they stand in where no platform is left",
      "nodes",
      { { 0, AMD64, AMD64 }, { 1, "", AMD64 }, { 25, "plan9/mips", ASSUMED, NO_PLATFORM_KNOWN } } },
    { "they join what was known while there are too many",
      "nodes",
      { { 0, AMD64, AMD64 },
        { 1, ODD_BUILDS " " ONE_MORE, ASSUMED, TOO_MANY_PLATFORMS },
        { 99, AMD64, AMD64 } } },
    { "the old list stays where the named ones make too many",
      "nodes," ODD_BUILDS,
      { { 0, AMD64, AMD64 " " ODD_BUILDS },
        { 1, AMD64 " " ONE_MORE, AMD64 " " ODD_BUILDS, TOO_MANY_PLATFORMS } } },
    { "those with no Node make room",
      "nodes",
      { { 0, ODD_BUILDS, ODD_BUILDS }, { 1, ONE_MORE, ONE_MORE } } },
};

static struct plugin lib;

static osfilter_nodes *nodes_on(struct text platforms)
{
    osfilter_nodes *nodes;
    require(lib.nodes_new_detailed(&nodes, NULL) == OSFILTER_OK);
    while (platforms.len > 0) {
        struct text build = text_take_part(&platforms, " ");
        const struct text os = text_take_part(&build, "/"), arch = text_take_part(&build, ":");
        char node[256];
        snprintf(
            node, sizeof node,
            "{\"metadata\":{\"labels\":{\"node.kubernetes.io/windows-build\":\"%.*s\"}},"
            "\"status\":{\"nodeInfo\":{\"operatingSystem\":\"%.*s\",\"architecture\":\"%.*s\"}}}",
            TEXT_ARGS(build), TEXT_ARGS(os), TEXT_ARGS(arch));
        require(lib.nodes_add(nodes, node, strlen(node), NULL) == OSFILTER_OK);
    }
    return nodes;
}

static void update(struct node_platforms *platforms, const char *of_nodes, double hour)
{
    osfilter_nodes *nodes = of_nodes ? nodes_on(text_of(of_nodes)) : NULL;
    node_platforms_update(platforms, nodes, hour * HOUR);
    lib.nodes_free(nodes);
}

START_TEST(the_list_follows_the_nodes)
{
    require(plugin_load(&lib, LIBRARY));
    struct node_platforms platforms = { &lib, text_of(rows[_i].entries) };
    for (size_t i = 0; i < COUNT_OF(rows->steps) && rows[_i].steps[i].listed; i++) {
        const struct step *step = &rows[_i].steps[i];
        update(&platforms, step->nodes, step->hour);
        struct buffer listed = { 0 };
        const char *name;
        for (size_t n = 0; (name = lib.platforms_name(platforms.list, n, NULL)); n++)
            buffer_printf(&listed, "%s%s", n > 0 ? " " : "", name);
        assert_same(rows[_i].name, buffer_string(&listed), step->listed);
        assert_number(rows[_i].name, platforms.gap, step->gap);
        buffer_free(&listed);
    }
    node_platforms_release(&platforms);
    plugin_unload(&lib);
}

START_TEST(it_says_when_it_next_changes_by_itself)
{
    require(plugin_load(&lib, LIBRARY));
    struct node_platforms platforms = { &lib, text_of("nodes") };
    update(&platforms, BOTH, 0);
    ck_assert(isinf(platforms.good_until));
    update(&platforms, AMD64, 1);
    assert_number("a day after the last Node", platforms.good_until, 25 * HOUR);
    node_platforms_release(&platforms);
    plugin_unload(&lib);
}

void add_tests(TCase *tests)
{
    ADD_ROWS(tests, the_list_follows_the_nodes, rows);
    tcase_add_test(tests, it_says_when_it_next_changes_by_itself);
}
