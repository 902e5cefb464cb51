/* Every case in tests/data/cases, on the library as a host loads it and on its portable build. */
#include <dlfcn.h>

#include "common/buffer.h"
#include "osfilter.h"
#include "support/files.h"
#include "support/suite.h"
#include "support/test_strings.h"

#define FUNCTIONS(X) \
    X(vector_path)   \
    X(verdict_reason) X(check) X(pod_parse) X(pod_free) X(nodes_parse) X(nodes_free) X(filter)

struct library {
#define DECLARE(name) __typeof__(osfilter_##name) *(name);
    FUNCTIONS(DECLARE)
};

static struct library load(const char *path)
{
    struct library library;
    void *handle = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    ck_assert_msg(handle, "%s", dlerror());
#define RESOLVE(name) \
    memcpy(&library.name, &(void *){ dlsym(handle, "osfilter_" #name) }, sizeof(void *));
    FUNCTIONS(RESOLVE)
    return library;
}

static const struct {
    const char *library;
    const char *cases;
    size_t count;
} runs[] = {
    { LIBRARY, "kubelet", 51 },
    { LIBRARY, "derived", 58 },
    { PORTABLE_LIBRARY, "kubelet", 51 },
    { PORTABLE_LIBRARY, "derived", 58 },
};

static osfilter_options options_of(json_t *row, osfilter_text labels[], size_t room)
{
    osfilter_options options = { sizeof options, .neutral_labels = labels };
    const char *default_os = json_string_value(member_at(row, "default_os"));
    if (default_os)
        options.default_os = strcmp(default_os, "linux") == 0 ? OSFILTER_LINUX : OSFILTER_WINDOWS;

    json_t *keys = member_at(row, "neutral_labels");
    options.neutral_label_count = json_array_size(keys);
    ck_assert_uint_le(options.neutral_label_count, room);
    for (size_t i = 0; i < options.neutral_label_count; i++)
        labels[i] = (osfilter_text){ WITH_LEN(json_string_value(json_array_get(keys, i))) };
    return options;
}

static void run_case(const struct library *lib, json_t *row)
{
    /* Enough copies of the node for the vector spread. */
    enum {
        COPIES = 33
    };

    osfilter_text labels[4];
    const osfilter_options options = options_of(row, labels, COUNT_OF(labels));
    const char *id = json_string_value(member_at(row, "id"));
    const char *expected = json_string_value(member_at(row, "verdict"));
    const char *pod_json = dump_of(member_at(row, "pod"));
    const char *node = dump_of(member_at(row, "node"));
    const char *list = formatted("[%s%s]", repeated(formatted("%s,", node), COPIES - 1), node);

    osfilter_verdict verdict;
    assert_number(id, lib->check(WITH_LEN(pod_json), WITH_LEN(node), &options, &verdict, NULL), 0);
    assert_same(id, lib->verdict_reason(verdict), expected);

    osfilter_pod *pod;
    osfilter_nodes *nodes;
    osfilter_verdict verdicts[COPIES];
    assert_number(id, lib->pod_parse(WITH_LEN(pod_json), &options, &pod, NULL), OSFILTER_OK);
    assert_number(id, lib->nodes_parse(WITH_LEN(list), &nodes, NULL), OSFILTER_OK);
    assert_number(id, lib->filter(pod, nodes, verdicts, COPIES), OSFILTER_OK);
    for (size_t i = 0; i < COPIES; i++)
        assert_same(id, lib->verdict_reason(verdicts[i]), expected);
    lib->nodes_free(nodes);
    lib->pod_free(pod);
}

START_TEST(every_case_gets_its_verdict)
{
    const struct library lib = load(runs[_i].library);
    char *rest = lasting(read_file(formatted(DATA_DIR "/cases/%s.jsonl", runs[_i].cases), NULL));
    size_t count = 0;
    for (char *line; (line = strsep(&rest, "\n")) && line[0]; count++)
        run_case(&lib, tree_of(line));
    assert_number(runs[_i].cases, count, runs[_i].count);
}
END_TEST

START_TEST(each_build_takes_the_path_that_it_should)
{
    const char *best = "portable";
#if defined(__x86_64__) && !defined(OSFILTER_PORTABLE)
    if (__builtin_cpu_supports("avx2"))
        best = __builtin_cpu_supports("avx512vbmi2") ? "avx2+avx512" : "avx2";
#elif defined(__aarch64__) && !defined(OSFILTER_PORTABLE)
    best = "neon";
#endif
    assert_same("the library", load(LIBRARY).vector_path(), best);
    assert_same("its portable build", load(PORTABLE_LIBRARY).vector_path(), "portable");
}
END_TEST

void add_tests(TCase *tests)
{
    ADD_ROWS(tests, every_case_gets_its_verdict, runs);
    tcase_add_test(tests, each_build_takes_the_path_that_it_should);
}
