#include "harness.h"

static json_t *workloads_of(const struct run *run)
{
    ck_assert_msg(run->out[0], "there is no report: %s", run->err);
    return member_at(tree_of(run->out), "workloads");
}

const char *verdicts_of(const struct run *run)
{
    const char *all = "";
    const json_t *workloads = workloads_of(run);
    for (size_t i = 0; i < json_array_size(workloads); i++) {
        const json_t *systems = json_object_get(json_array_get(workloads, i), "runs_on");
        const json_t *findings = json_object_get(json_array_get(workloads, i), "findings");
        all = formatted("%s%s", all, i > 0 ? "; " : "");
        for (size_t j = 0; j < json_array_size(systems); j++)
            all = formatted("%s%s%s", all, j > 0 ? " " : "",
                            json_string_value(json_array_get(systems, j)));
        all = formatted("%s:", all);
        for (size_t j = 0; j < json_array_size(findings); j++) {
            json_t *finding = json_array_get(findings, j);
            all = formatted("%s %s %s", all, json_string_value(member_at(finding, "severity")),
                            json_string_value(member_at(finding, "rule")));
        }
    }
    return all;
}

const char *each_workload(const struct run *run, const char *key)
{
    const char *all = "";
    const json_t *workloads = workloads_of(run);
    for (size_t i = 0; i < json_array_size(workloads); i++) {
        const json_t *value = json_object_get(json_array_get(workloads, i), key);
        all = formatted("%s%s%s", all, i > 0 ? " " : "",
                        json_is_string(value) ? json_string_value(value) : dump_of(value));
    }
    return all;
}

long long skipped(const struct run *run, const char *key)
{
    const json_t *count = member_at(tree_of(run->out), formatted("skipped.%s", key));
    ck_assert_msg(json_is_integer(count), "there is no count of %s", key);
    return json_integer_value(count);
}
