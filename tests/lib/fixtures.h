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

#define CLASS(name) "'runtimeClassName':'" name "'"
#define BOUND "'nodeName':'n'"
#define OWNED_BY(kind) "'ownerReferences':[{'kind':'" kind "'}]"
#define TOLERATES(members) "'tolerations':[{" members "}]"

#define USES(image) "'containers':[{'name':'a','image':'" image "'}]"
#define USES_BOTH(a, b) "'containers':[{'name':'a','image':'" a "'},{'name':'b','image':'" b "'}]"
#define MOUNTS(image) \
    "'volumes':[{'name':'t','emptyDir':{}},{'name':'v','image':{'reference':'" image "'}}]"
#define EXCLUDED(record) "'annotations':{" LABEL("osfilter/excluded", record) "}"

#define INDEX(entries) "{'manifests':[" entries "]}"
#define BUILT_FOR(os, arch, version) \
    "{'os':'" os "','architecture':'" arch "','os.version':'" version "'}"
#define ENTRY(os, arch, version) "{'platform':" BUILT_FOR(os, arch, version) "}"
#define VARIANT(arch, variant) \
    "{'platform':{'os':'linux','architecture':'" arch "','variant':'" variant "'}}"

#define W2019 "windows/amd64:10.0.17763"
#define W2022 "windows/amd64:10.0.20348"
#define LINUXES "linux/amd64,linux/arm64"
#define MIXED LINUXES "," W2022
#define USUAL LINUXES ",windows/amd64" /* the assumed list, spelled out */

#define NODE(name, labels, info) \
    "{'metadata':{'name':'" name "','labels':{" labels "}},'status':{'nodeInfo':{" info "}}}"
#define RUNS(os) "'operatingSystem':'" os "'"
#define PLATFORM(os) LABEL(OS, os) "," LABEL(BETA_OS, os) "," LABEL(ARCH, "amd64")
#define LINUX(name) NODE(name, PLATFORM("linux"), RUNS("linux"))
#define WINDOWS(name) \
    NODE(name, PLATFORM("windows") "," LABEL(BUILD, "10.0.20348"), RUNS("windows"))
#define UNKNOWN(name) NODE(name, "", "")

/* Whole Nodes, and members of their spec. */
#define HOST "kubernetes.io/hostname"
#define WHOLE_NODE(name, labels, spec) \
    "{'metadata':{'name':'" name "','labels':{" LABEL(HOST, name) "," labels "}},'spec':{" spec "}}"
#define LINUX_ON(arch, name, pool, spec) \
    WHOLE_NODE(name, LABEL(OS, "linux") "," LABEL(ARCH, arch) "," LABEL("pool", pool), spec)
#define AMD(pool, spec) LINUX_ON("amd64", "amd-" pool, pool, spec)
#define ARM(pool, spec) LINUX_ON("arm64", "arm-" pool, pool, spec)
#define WIN(build) WHOLE_NODE("win-" build, PLATFORM("windows") "," LABEL(BUILD, "10.0." build), "")
#define CORDONED "'unschedulable':true"
#define TAINTED(effect) "'taints':[{'key':'k','value':'v','effect':'" effect "'}]"
#define BOTH_IN_POOL AMD("a", "") "," ARM("a", "")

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

/* The same, for a cluster of the USUAL platforms, and with the images that fixtures.c lists. */
osfilter_options with_images(osfilter_systems system);

/* The same options, for a cluster of these platforms; or, with NULL, of the assumed ones. */
osfilter_options on_platforms(osfilter_options options, const char *list);

/* The same, with these Nodes, which have commas between them and may be NULL. */
osfilter_options in_cluster(osfilter_options options, const char *list, const char *nodes);

/* Their names, with commas between. */
const char *names_of(const osfilter_platforms *list, osfilter_platform_set set);

/* Adds the classes "win", which selects Windows, "arm", which selects arm64, and "pooled", which
 * selects the pool "a". */
osfilter_options with_runtime_classes(osfilter_options options);

/* What these make lasts until the test ends. */
osfilter_images *new_images(void);
osfilter_nodes *detailed_nodes_of(const char *json);
const osfilter_assessment *assessed(const osfilter_pod *pod, const osfilter_context *context);
const osfilter_assessment *assessment_of(const char *pod, osfilter_options options);

/* These fail the test unless the call succeeds. The caller frees what they make. */
osfilter_pod *pod_of(const char *json, osfilter_systems default_os);
osfilter_pod *pod_with(const char *json, const osfilter_options *options);
osfilter_nodes *nodes_of(const char *json);
osfilter_verdict verdict_of(const char *pod, const char *node, osfilter_systems default_os);

/* A request from tests/data/wire. */
char *recorded(const char *name);

/* The rows of a file in tests/data/cases. */
json_t *recorded_cases(const char *name);

/* A reply's "outcome/cause". */
char *outcome_of(const osfilter_reply *reply);

/* A reply's body, which must be JSON. */
json_t *body_of(const osfilter_reply *reply);

#endif
