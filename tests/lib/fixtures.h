/* Pods and nodes for the library's tests. All JSON here is written with ' for ". */
#ifndef LIB_FIXTURES_H
#define LIB_FIXTURES_H

#include <string.h>

#include "osfilter.h"
#include "support/files.h"
#include "support/require.h"
#include "support/suite.h"
#include "support/test_strings.h"

#define OS "kubernetes.io/os"
#define BETA_OS "beta.kubernetes.io/os"
#define ARCH "kubernetes.io/arch"
#define BETA_ARCH "beta.kubernetes.io/arch"
#define BUILD "node.kubernetes.io/windows-build"
#define LABEL(key, value) "'" key "':'" value "'"

#define POD(spec) "{'spec':{" spec "}}"
#define POD_WITH(metadata, spec) "{'metadata':{" metadata "},'spec':{" spec "}}"

/* Members of a pod's metadata and spec. */
#define OS_LABELLED(os) "'labels':{" LABEL(OS, os) "}"
#define SPEC_OS(os) "'os':{'name':'" os "'}"
#define SYSCTLS "'securityContext':{'sysctls':[{'name':'net.core.somaxconn','value':'1'}]}"
#define POD_RESOURCES "'resources':{'limits':{'cpu':'1'}}"
#define HOST_PROCESS "'securityContext':{'windowsOptions':{'hostProcess':true}}"
#define TOLERATES_VIRTUAL_NODES "'tolerations':[{'key':'a'},{'key':'virtual-kubelet.io/provider'}]"
#define SELECTOR(key, value) "'nodeSelector':{" LABEL(key, value) "}"
#define REQUIRED(selector) \
    "'affinity':{'nodeAffinity':{'requiredDuringSchedulingIgnoredDuringExecution':" selector "}}"
#define TERMS(terms) REQUIRED("{'nodeSelectorTerms':[" terms "]}")
#define TERM(expressions) "{'matchExpressions':[" expressions "]}"
#define MATCH(key, operator, values) \
    "{'key':'" key "','operator':'" operator"','values':[" values "]}"
#define AFFINITY(key, operator, values) TERMS(TERM(MATCH(key, operator, values)))
#define BY_NAME "'matchFields':[" MATCH("metadata.name", "In", "'elsewhere'") "]"

#define USES(image) "'containers':[{'name':'a','image':'" image "'}]"
#define USES_BOTH(a, b) "'containers':[{'name':'a','image':'" a "'},{'name':'b','image':'" b "'}]"
#define MOUNTS(image) \
    "'volumes':[{'name':'t','emptyDir':{}},{'name':'v','image':{'reference':'" image "'}}]"
#define EXCLUDED(record) "'annotations':{" LABEL("osfilter/excluded", record) "}"

#define INDEX(entries) "{'manifests':[" entries "]}"
#define BUILT_FOR(os, arch, version) \
    "{'os':'" os "','architecture':'" arch "','os.version':'" version "'}"
#define ENTRY(os, arch, version) "{'platform':" BUILT_FOR(os, arch, version) "}"

#define NODE(name, labels, info) \
    "{'metadata':{'name':'" name "','labels':{" labels "}},'status':{'nodeInfo':{" info "}}}"
#define RUNS(os) "'operatingSystem':'" os "'"
#define PLATFORM(os) LABEL(OS, os) "," LABEL(BETA_OS, os) "," LABEL(ARCH, "amd64")
#define LINUX(name) NODE(name, PLATFORM("linux"), RUNS("linux"))
#define WINDOWS(name) \
    NODE(name, PLATFORM("windows") "," LABEL(BUILD, "10.0.20348"), RUNS("windows"))
#define UNKNOWN(name) NODE(name, "", "")

/* The nodes of the recorded requests. */
#define CLUSTER "[" LINUX("linux-0") "," LINUX("linux-1") "," WINDOWS("windows-0") "]"

/* How an extender is running: with CLUSTER loaded, or with these differences. */
enum mode {
    LOADED = 0,
    DRY = 1,
    NOT_LOADED = 2,
    GUESSING = 4,
};

/* Options that assume `system`, and take "spot" for a neutral label. */
osfilter_options assuming(osfilter_systems system);

/* The same, for a cluster of amd64 and arm64, and with the images that fixtures.c lists. */
osfilter_options with_images(osfilter_systems system);

/* The same options, for a cluster of these platforms. The list lasts until the next call. */
osfilter_options on_platforms(osfilter_options options, const char *list);

/* Their names, with commas between. */
const char *names_of(const osfilter_platforms *list, osfilter_platform_set set);

/* Adds the classes "win", which selects Windows, "arm", which selects arm64, and "pooled", which
 * selects the pool "a". */
osfilter_options with_runtime_classes(osfilter_options options);

/* An empty set that lasts until the test ends. */
osfilter_images *new_images(void);

/* These fail the test unless the call succeeds. The caller frees what they make. */
osfilter_pod *pod_of(const char *json, osfilter_systems default_os);
osfilter_pod *pod_with(const char *json, const osfilter_options *options);
osfilter_nodes *nodes_of(const char *json);
osfilter_verdict verdict_of(const char *pod, const char *node, osfilter_systems default_os);
osfilter_assessment assessment_of(const char *pod, osfilter_systems default_os);

/* A request from tests/data/wire. */
char *recorded(const char *name);

/* The rows of a file in tests/data/cases. */
json_t *recorded_cases(const char *name);

/* A reply's "outcome/cause". */
char *outcome_of(const osfilter_reply *reply);

/* A reply's body, which must be JSON. */
json_t *body_of(const osfilter_reply *reply);

#endif
