/* However many platforms a set has, and whatever was done to it, judging it in one call equals
 * judging each node by itself. */
#include "common/buffer.h"
#include "lib/fixtures.h"
#include "support/random.h"

/* Together these give every verdict, and tell neighbouring platforms apart. */
static const char *const pods[] = {
    POD(""),
    POD(SYSCTLS),
    POD(POD_RESOURCES "," AFFINITY(BUILD, "Lt", "'200'")),
    POD_WITH(OS_LABELLED("windows"), AFFINITY(BUILD, "NotIn", "'15','16','127','254','255','256'")),
    POD(SPEC_OS("linux") "," SELECTOR(ARCH, "arm64")),
};

/* Each number is a platform of its own. */
static const char *node_json(const char *name, size_t platform)
{
    static const char *const systems[] = { "windows", "linux", "", "windows", "Darwin" };
    return requoted(NODE("%s", LABEL(BUILD, "%zu") "," LABEL(ARCH, "%s"),
                         RUNS("%s") ",'kubeletVersion':'v1.3%zu.0'"),
                    name, platform, platform % 3 ? "amd64" : "arm64",
                    systems[platform % COUNT_OF(systems)], platform % 7);
}

static osfilter_verdict check(const char *pod, const char *node)
{
    const osfilter_options options = assuming(OSFILTER_LINUX);
    osfilter_verdict verdict;
    require(osfilter_check(WITH_LEN(pod), WITH_LEN(node), &options, &verdict, NULL) == OSFILTER_OK);
    return verdict;
}

/* Exactly as long as it must be, so that ASan sees a stray write. */
static const osfilter_verdict *filter(const char *json, const osfilter_nodes *nodes)
{
    size_t count = osfilter_nodes_count(nodes);
    osfilter_verdict *verdicts = lasting(malloc(count));
    osfilter_pod *pod = pod_of(json, OSFILTER_LINUX);
    require(osfilter_filter(pod, nodes, verdicts, count) == OSFILTER_OK);
    osfilter_pod_free(pod);
    return verdicts;
}

static const size_t platform_counts[] = { 1,  2,   16,  17,  32,  33,  64,
                                          65, 128, 129, 255, 256, 257, 3000 };

START_TEST(the_batch_equals_one_by_one)
{
    size_t platforms = platform_counts[_i], count = platforms + 100;
    const char **each = lasting(calloc(count, sizeof *each));
    struct buffer list = { 0 };
    seed_random(_i);
    for (size_t i = 0; i < count; i++) {
        each[i] = node_json("n", i < platforms ? i : random_below(platforms));
        buffer_printf(&list, "%c%s", i ? ',' : '[', each[i]);
    }
    buffer_putc(&list, ']');

    osfilter_nodes *nodes = nodes_of(buffer_string(&list));
    ck_assert_uint_eq(osfilter_nodes_count(nodes), count);
    unsigned seen = 0;
    for (size_t p = 0; p < COUNT_OF(pods); p++) {
        const char *pod = requoted("%s", pods[p]);
        const osfilter_verdict *verdicts = filter(pod, nodes);
        for (size_t i = 0; i < count; i++) {
            assert_number(each[i], verdicts[i], check(pod, each[i]));
            seen |= 1U << verdicts[i];
        }
    }
    if (platforms >= 16)
        assert_number("every verdict came up", seen, (2U << OSFILTER_NODE_OS_UNKNOWN) - 2);
    osfilter_nodes_free(nodes);
    buffer_free(&list);
}
END_TEST

/* ---- Updates, against a model: for each name, how many nodes have it and the last of them ----- */

enum {
    MOST_NAMES = 600
};

struct model {
    size_t name_count, platform_count;
    struct entry {
        const char *name;
        size_t copies;
        const char *last;
    } entries[MOST_NAMES];
};

static void assert_equals_model(const osfilter_nodes *nodes, const struct model *model)
{
    const char *pod = requoted("%s", ONE_OF(pods));
    const osfilter_verdict *verdicts = filter(pod, nodes);
    size_t total = 0;
    for (const struct entry *e = model->entries; e < model->entries + model->name_count; e++) {
        size_t index;
        total += e->copies;
        assert_number(e->name, osfilter_nodes_find(nodes, WITH_LEN(e->name), &index),
                      e->copies ? OSFILTER_OK : OSFILTER_ERROR_NOT_FOUND);
        if (e->copies == 0)
            continue;
        assert_same("the name", osfilter_nodes_name(nodes, index, NULL), e->name);
        assert_number(e->last, verdicts[index], check(pod, e->last));
    }
    assert_number("the count", osfilter_nodes_count(nodes), total);
}

static void update_at_random(osfilter_nodes *nodes, struct model *model, bool is_shrinking)
{
    struct entry *e = &model->entries[random_below(model->name_count)];
    const char *node = node_json(e->name, random_below(model->platform_count));
    size_t choice = random_below(is_shrinking ? 60 : 10);
    size_t expected_index = osfilter_nodes_count(nodes), index;

    if (choice >= 8) {
        assert_number(e->name, osfilter_nodes_remove(nodes, WITH_LEN(e->name)),
                      e->copies ? OSFILTER_OK : OSFILTER_ERROR_NOT_FOUND);
        e->copies = 0;
        return;
    }
    if (choice == 0) {
        const char *page = formatted("[%s,0]", node);
        require(osfilter_nodes_add(nodes, WITH_LEN(page), NULL) == OSFILTER_ERROR_FIELD);
        return;
    }
    if (choice == 1) {
        require(osfilter_nodes_add(nodes, WITH_LEN(node), NULL) == OSFILTER_OK);
        e->copies++;
    } else {
        osfilter_nodes_find(nodes, WITH_LEN(e->name), &expected_index);
        require(osfilter_nodes_put(nodes, WITH_LEN(node), NULL) == OSFILTER_OK);
        e->copies += e->copies == 0;
    }
    e->last = node;
    require(osfilter_nodes_find(nodes, WITH_LEN(e->name), &index) == OSFILTER_OK);
    assert_number(node, index, expected_index);
}

static const struct {
    size_t names, platforms;
} clusters[] = { { 3, 3 }, { 8, 1000 }, { 60, 20 }, { MOST_NAMES, 300 }, { MOST_NAMES, 100000 } };

START_TEST(updates_follow_the_model)
{
    enum {
        PHASE = 1500
    };

    struct model model = { clusters[_i].names, clusters[_i].platforms };
    for (size_t i = 0; i < model.name_count; i++)
        model.entries[i].name = formatted(i % 2 ? "n%zu" : "ip-10-0-%zu.internal", i);
    osfilter_nodes *nodes = nodes_of("[]");
    seed_random(_i);
    for (size_t step = 0; step < 4 * (size_t)PHASE; step++) {
        update_at_random(nodes, &model, step / PHASE % 2);
        if (random_below(model.name_count) < 2)
            assert_equals_model(nodes, &model);
    }
    osfilter_nodes_free(nodes);
}
END_TEST

void add_tests(TCase *tests)
{
    ADD_ROWS(tests, the_batch_equals_one_by_one, platform_counts);
    ADD_ROWS(tests, updates_follow_the_model, clusters);
}
