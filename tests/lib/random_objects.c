#include "lib/random_objects.h"

/* One of the choices, one time in `odds`; with a comma before it. */
#define SOMETIMES(odds, ...)                              \
    sometimes(odds, (const char *const[]){ __VA_ARGS__ }, \
              sizeof((const char *const[]){ __VA_ARGS__ }) / sizeof(const char *))

static const char *sometimes(size_t odds, const char *const *choices, size_t count)
{
    return random_below(odds) == 0 ? formatted(",%s", choices[random_below(count)]) : "";
}

static const char *list_of(size_t least, size_t most, const char *(*one)(void))
{
    const char *list = "";
    for (size_t count = least + random_below(most - least + 1); count > 0; count--)
        list = formatted("%s%s%s", list, list[0] ? "," : "", one());
    return list;
}

static const char *random_requirement(void)
{
    static const char *const requirements[] = {
        MATCH(OS, "In", "'linux'"),
        MATCH(OS, "In", "'windows'"),
        MATCH(OS, "In", "'linux','windows'"),
        MATCH(OS, "NotIn", "'linux'"),
        MATCH(OS, "NotIn", "'windows'"),
        MATCH(OS, "Exists", ""),
        MATCH(OS, "Like", "'linux'"),
        MATCH(BETA_OS, "In", "'windows'"),
        MATCH(ARCH, "In", "'arm64'"),
        MATCH(ARCH, "NotIn", "'arm64'"),
        MATCH(ARCH, "In", "'amd64','arm64'"),
        MATCH(BUILD, "Exists", ""),
        MATCH(BUILD, "DoesNotExist", ""),
        MATCH(BUILD, "In", "'10.0.17763','10.0.27000'"),
        MATCH(BUILD, "NotIn", "'10.0.17763'"),
        MATCH("pool", "In", "'a'"),
        MATCH("type", "In", "'virtual-kubelet'"),
        MATCH("topology.kubernetes.io/zone", "Exists", ""),
    };
    return ONE_OF(requirements);
}

static const char *random_term(void)
{
    const char *expressions = list_of(random_below(8) > 0, 2, random_requirement);
    return formatted("{'matchExpressions':[%s]%s}", expressions, SOMETIMES(10, BY_NAME));
}

static const char *random_container(void)
{
    static const char *const images[] = {
        "any-linux",  "any-linux", "amd64",          "arm64",     "w2019",       "w2022",  "w2016",
        "multi",      "multi",     "one-amd64",      "one-w2019", "wasm",        "broken", "absent",
        "a:ltsc2022", "app-arm64", "amd64-anywhere", "crossed",   "amd64-armv7",
    };
    const char *image = ONE_OF(images);
    return formatted("{'name':'c','image':'%s'%s}", image,
                     SOMETIMES(6, "'imagePullPolicy':'Never'", "'command':['sh','a.exe']",
                               HOST_PROCESS, "'securityContext':{'windowsOptions':{}}"));
}

static const char *random_spec(void)
{
    const char *spec = formatted("'containers':[%s]", list_of(1, 2, random_container));
#define ADD(member) spec = formatted("%s%s", spec, member)
    ADD(SOMETIMES(6, formatted("'initContainers':[%s]", random_container())));
    ADD(SOMETIMES(10, MOUNTS("amd64"), MOUNTS("one-w2019"), MOUNTS("multi"),
                  "'volumes':[{'image':{'reference':'arm64','pullPolicy':'Never'}}]"));
    ADD(SOMETIMES(4, SPEC_OS("linux"), SPEC_OS("windows"), SPEC_OS("linux"), SPEC_OS("windows"),
                  "'os':{}"));
    ADD(SOMETIMES(6, SYSCTLS, SYSCTLS, HOST_PROCESS));
    ADD(SOMETIMES(8, POD_RESOURCES, "'resources':{'requests':{'pids':'1'}}"));
    ADD(SOMETIMES(10, "'runtimeClassName':'win'", "'runtimeClassName':'other'"));
    ADD(SOMETIMES(15, "'nodeName':'n'"));
    ADD(SOMETIMES(4, TOLERATES_VIRTUAL_NODES, "'tolerations':[{'operator':'Exists'}]",
                  "'tolerations':[{'key':'os','value':'win2019'}]"));
    ADD(SOMETIMES(3, SELECTOR(OS, "linux"), SELECTOR(OS, "windows"), SELECTOR(OS, "Linux"),
                  SELECTOR(BETA_OS, "windows"), SELECTOR(ARCH, "arm64"),
                  SELECTOR(BUILD, "10.0.20348"), SELECTOR("pool", "a"), SELECTOR("spot", "true"),
                  SELECTOR("type", "virtual-kubelet")));
    const char *required = formatted(TERMS("%s"), list_of(random_below(10) > 0, 3, random_term));
    ADD(SOMETIMES(3, required, required, required,
                  "'affinity':{'nodeAffinity':{'preferredDuringSchedulingIgnoredDuringExecution':[{"
                  "'preference':" TERM(MATCH("pool", "In", "'windows'")) "}]}}"));
    return spec;
}

json_t *random_pod(void)
{
    const char *labels =
        SOMETIMES(6, OS_LABELLED("linux"), OS_LABELLED("windows"), "'labels':{'osfilter/skip':''}");
    const char *owner = SOMETIMES(
        8, "'ownerReferences':[{'kind':'DaemonSet'}]", "'ownerReferences':[{'kind':'ReplicaSet'}]",
        "'ownerReferences':[{'kind':'Node'}]", "'annotations':{'kubernetes.io/config.mirror':'1'}");
    return tree_of(requoted(POD_WITH("'name':'p'%s%s", "%s"), labels, owner, random_spec()));
}

json_t *random_node(void)
{
    static const char *const architectures[] = { "amd64", "arm64" };
    static const char *const builds[] = { "14393", "17763", "20348", "26100", "27000" };
    static const char *const kubelets[] = { "v1.33.1", "v1.34.3" };
    static const char *const pools[] = { "a", "b" };

    bool is_linux = random_below(3) > 0;
    const char *os = is_linux ? "linux" : "windows";
    const char *arch = is_linux ? ONE_OF(architectures) : "amd64";
    const char *build = is_linux ? "" : formatted("," LABEL(BUILD, "10.0.%s"), ONE_OF(builds));
    const char *pool = ONE_OF(pools), *kubelet = ONE_OF(kubelets);
    return tree_of(requoted(NODE("n",
                                 LABEL(OS, "%s") "," LABEL(BETA_OS, "%s") "," LABEL(
                                     ARCH, "%s") "," LABEL("pool", "%s") "%s",
                                 RUNS("%s") ",'architecture':'%s','kubeletVersion':'%s'"),
                            os, os, arch, pool, build, os, arch, kubelet));
}

json_t *random_cluster(void)
{
    json_t *nodes = tree_of("[]");
    for (size_t count = 2 + random_below(4); count > 0; count--) {
        json_t *node = random_node();
        const char *cordon = SOMETIMES(6, CORDONED);
        const char *spec = formatted(
            "'podCIDR':''%s%s", cordon,
            SOMETIMES(3, TAINTED("NoSchedule"), TAINTED("NoExecute"), TAINTED("PreferNoSchedule")));
        json_object_update_recursive(
            node, tree_of(requoted("{'metadata':{'name':'n%zu'},'spec':{%s}}", count, spec)));
        json_array_append(nodes, node);
    }
    return nodes;
}

static const char *random_demand(void)
{
    static const char *const demands[] = {
        MATCH("pool", "In", "'a'"),  MATCH("pool", "NotIn", "'a'"),
        MATCH("pool", "Exists", ""), MATCH("gpu", "DoesNotExist", ""),
        MATCH(OS, "In", "'linux'"),  MATCH(BUILD, "NotIn", "'10.0.17763'"),
    };
    return ONE_OF(demands);
}

static const char *random_demanding_term(void)
{
    const char *expressions = list_of(1, 2, random_demand);
    return formatted("{'matchExpressions':[%s]%s}", expressions,
                     SOMETIMES(6, "'matchFields':[" MATCH("metadata.name", "In", "'n1'") "]",
                               "'matchFields':[" MATCH("metadata.name", "NotIn", "'n2'") "]"));
}

static const char *random_doubtful_container(void)
{
    static const char *const images[] = {
        "any-linux",     "any-linux", "multi",         "amd64",     "w2022",
        "one-amd64",     "one-amd64", "one-amd64",     "one-arm64", "amd64-armv7",
        "amd64-arm64v9", "arm64-386", "windows-armv7", "app-arm64", "broken",
    };
    return formatted("{'image':'%s'}", ONE_OF(images));
}

json_t *random_pod_for_cluster(void)
{
    const char *spec = formatted("'containers':[%s]", list_of(1, 2, random_doubtful_container));
    ADD(SOMETIMES(8, SPEC_OS("linux")));
    ADD(SOMETIMES(3, SELECTOR("pool", "a"), SELECTOR("pool", "b"), SELECTOR(OS, "linux")));
    ADD(SOMETIMES(3, formatted(TERMS("%s"), list_of(1, 2, random_demanding_term))));
    ADD(SOMETIMES(2, TOLERATES("'operator':'Exists'"), TOLERATES("'key':'k','value':'v'"),
                  TOLERATES("'key':'k','value':'w'"), TOLERATES("'key':'j','operator':'Exists'"),
                  TOLERATES("'key':'k','operator':'Exists','effect':'NoExecute'")));
    return tree_of(requoted(POD("%s"), spec));
}

json_t *random_virtual_node(void)
{
    static const char *const systems[] = { "", "Linux", "Windows", "linux", "windows" };

    const char *os = ONE_OF(systems);
    const char *label =
        SOMETIMES(os[0] ? 1 : SIZE_MAX, "'a':'b'", formatted(LABEL(BETA_OS, "%s"), os),
                  formatted(LABEL(OS, "%s"), os));
    return tree_of(
        requoted(NODE("v", LABEL("type", "virtual-kubelet") "%s", RUNS("%s")), label, os));
}

const char *random_platforms(void)
{
    static const char *const all[] = {
        "linux/amd64",
        "linux/amd64",
        "linux/arm64",
        "linux/arm64",
        "linux/s390x",
        "windows/amd64",
        "windows/amd64:10.0.17763",
        "windows/amd64:10.0.20348",
        "windows/arm64:10.0.26100",
        "windows/amd64:10.0.14393",
        "windows/amd64:10.0.27000",
    };
    const char *list = ONE_OF(all);
    for (size_t count = random_below(5); count > 0; count--)
        list = formatted("%s,%s", list, ONE_OF(all));
    return list;
}
