/* Manifests in few words, and the report in one line. */
#ifndef CLI_CHECK_HARNESS_H
#define CLI_CHECK_HARNESS_H

#include "support/files.h"
#include "support/program.h"
#include "support/suite.h"
#include "support/test_strings.h"

/* `spec` and `metadata` are members in flow style, each with a comma after it. */
#define SPEC(spec) "spec: {" spec " containers: [{image: app}]}"
#define OBJECT(kind, metadata, body) "---\nkind: " kind "\nmetadata: {" metadata "}\n" body "\n"
#define POD_WITH(metadata, spec) OBJECT("Pod", "name: p, " metadata, SPEC(spec))
#define POD(spec) POD_WITH("", spec)
#define CONTROLLER(kind, metadata, spec) \
    OBJECT(kind, metadata, "spec: {template: {" SPEC(spec) "}}")
#define NODE(name, os, arch)      \
    OBJECT("Node", "name: " name, \
           "status: {nodeInfo: {operatingSystem: " os ", architecture: " arch "}}")

#define FOR_WINDOWS "os: {name: windows},"
#define ON(os) "nodeSelector: {kubernetes.io/os: " os "},"

/* A pod in block style that --fix can mend. */
#define BLOCK_POD "kind: Pod\nspec:\n  os:\n    name: windows\n  containers:\n  - image: app\n"

#define CHECK_JSON(input, ...) RUN(input, "check", "-o", "json", __VA_ARGS__)

/* Each workload's systems and findings, as in "linux windows: warning os-unpinned; linux:". */
const char *verdicts_of(const struct run *run);

/* One member of each workload, with spaces between them. */
const char *each_workload(const struct run *run, const char *key);

long long skipped(const struct run *run, const char *key);

#endif
