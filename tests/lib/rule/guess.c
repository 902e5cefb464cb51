/* The assumed OS, line by line. */
#include "lib/fixtures.h"

#define CONTAINER(members) "'containers':[{'image':'a'},{" members "}]"
#define PREFERRED(preference)                                                                      \
    "'affinity':{'nodeAffinity':{'preferredDuringSchedulingIgnoredDuringExecution':[{'weight':1,'" \
    "preference':" preference "}]}}"
#define OWNER(kind) "'ownerReferences':[{'kind':'Other'},{'kind':'" kind "'}]"

/* `if_linux` and `if_windows` are the guess and its cause under each default; NULL is the same. */
static const struct {
    const char *name;
    const char *pod;
    const char *if_linux;
    const char *if_windows;
} rows[] = {
#define DEFAULT "linux default-os", "windows default-os"
#define HINT "none windows-hint", "windows default-os"
    { "a silent pod gets the default", POD(CONTAINER("")), DEFAULT },

    { "the OS label speaks", POD_WITH(OS_LABELLED("linux"), HOST_PROCESS), "none os-stated" },
    { "spec.os speaks", POD(SPEC_OS("windows") "," POD_RESOURCES), "none os-stated" },
    { "an OS selector speaks", POD(SELECTOR(OS, "windows")), "none os-stated" },
    { "a beta OS selector speaks", POD(SELECTOR(BETA_OS, "windows")), "none os-stated" },
    { "a build requirement speaks", POD(AFFINITY(BUILD, "DoesNotExist", "")), "none os-stated" },
    { "a multi-OS image opts out", POD(AFFINITY(OS, "Exists", "")), "none os-stated" },
    { "a bound pod is left alone", POD("'nodeName':'n'," HOST_PROCESS), "none node-name" },
    { "empty names say nothing", POD("'nodeName':'','runtimeClassName':''"), DEFAULT },
    { "a DaemonSet's pod is left alone", POD_WITH(OWNER("DaemonSet"), SYSCTLS), "none daemon-pod" },
    { "a ReplicaSet's is not", POD_WITH(OWNER("ReplicaSet"), ""), DEFAULT },

    { "hostProcess means Windows", POD(HOST_PROCESS), "windows host-process" },
    { "in a container too", POD(CONTAINER(HOST_PROCESS)), "windows host-process" },
    { "in an init container too", POD("'initContainers':[{" HOST_PROCESS "},{}]"),
      "windows host-process" },
    { "hostProcess beats a Linux field", POD(HOST_PROCESS "," POD_RESOURCES),
      "windows host-process" },
    { "sysctls mean Linux", POD(SYSCTLS), "linux linux-field" },
    { "a Linux field beats a runtime class", POD(POD_RESOURCES ",'runtimeClassName':'win'"),
      "linux linux-field" },

    { "a runtime class may choose", POD("'runtimeClassName':'gvisor'"), "none runtime-class" },
    { "a virtual node may be anything", POD(TOLERATES_VIRTUAL_NODES), "none virtual-node" },
    { "a pool's label may mean Windows", POD(SELECTOR("pool", "windows")), "none other-selector" },
    { "in an affinity too", POD(AFFINITY("pool", "Exists", "")), "none other-selector" },
    { "so may a node's name", POD(TERMS("{" BY_NAME "}")), "none other-selector" },
    { "architecture is neutral", POD(SELECTOR(BETA_ARCH, "arm64") "," AFFINITY(ARCH, "Exists", "")),
      DEFAULT },
    { "zone and region are neutral",
      POD(SELECTOR("topology.kubernetes.io/zone", "a") "," AFFINITY("topology.kubernetes.io/region",
                                                                    "Exists", "")),
      DEFAULT },
    { "in their old forms too",
      POD(SELECTOR("failure-domain.beta.kubernetes.io/zone",
                   "a") "," AFFINITY("failure-domain.beta.kubernetes.io/region", "Exists", "")),
      DEFAULT },
    { "a key can be made neutral", POD(SELECTOR("spot", "true")), DEFAULT },
    { "but only the whole key", POD(SELECTOR("spotted", "true")), "none other-selector" },

    { "windowsOptions hints", POD("'securityContext':{'windowsOptions':{}}"), HINT },
    { "hostProcess: false only hints",
      POD(CONTAINER("'securityContext':{'windowsOptions':{'hostProcess':false}}")), HINT },
    { "windows hints, in any case", POD(CONTAINER("'image':'a:WinDows'")), HINT },
    { "nanoserver hints", POD(CONTAINER("'image':'nanoserver'")), HINT },
    { "servercore hints", POD("'initContainers':[{'image':'a/servercore:1'}]"), HINT },
    { "ltsc hints", POD(CONTAINER("'image':'a:1-ltsc2022'")), HINT },
    { "powershell hints", POD(CONTAINER("'command':['PowerShell','-c']")), HINT },
    { ".exe hints", POD(CONTAINER("'command':['a','b.EXE']")), HINT },
    { "a toleration's key hints", POD("'tolerations':[{'key':'windows'}]"), HINT },
    { "a toleration's value hints", POD("'tolerations':[{'key':'os','value':'windows'}]"), HINT },
    { "a preferred key hints", POD(PREFERRED(TERM(MATCH(BUILD, "Exists", "")))), HINT },
    { "a preferred value hints", POD(PREFERRED(TERM(MATCH("pool", "In", "'a','windows'")))), HINT },
    { "a preferred name hints",
      POD(PREFERRED("{'matchFields':[" MATCH("metadata.name", "In", "'windows-0'") "]}")), HINT },
    { "a preference for Linux says nothing", POD(PREFERRED(TERM(MATCH(OS, "In", "'linux'")))),
      DEFAULT },
    { "a taint that names a release hints", POD("'tolerations':[{'value':'win1809'}]"), HINT },
    { "in any case", POD("'tolerations':[{'value':'Win2019'}]"), HINT },
    { "a neutral label's value hints", POD(SELECTOR("spot", "win-2022")), HINT },
    { "the .NET Framework hints", POD(USES("mcr.microsoft.com/dotnet/framework/aspnet:4.8")),
      HINT },
    { "IIS hints", POD(USES("microsoft/iis")), HINT },
    { "a release in the tag hints", POD(USES("a:1.0-1809@sha256:1")), HINT },
    { "a drive hints", POD(CONTAINER("'command':['C:\\\\app']")), HINT },
    { "a Windows tag outweighs a Linux word", POD(USES("a:linux-tools-ltsc2022")), HINT },
    { "a registry's port is no tag", POD(USES("a:5000/linux/powershell")), HINT },
    { "a Linux tag outweighs the name", POD(USES("mcr.microsoft.com/powershell:ubuntu-22.04")),
      DEFAULT },
    { "ASP.NET Core runs on Linux",
      POD(USES_BOTH("microsoft/aspnetcore", "mcr.microsoft.com/dotnet/aspnet:8.0")), DEFAULT },
    { "a word within a word is none",
      POD(CONTAINER("'image':'darwin/wine','command':['spark.executor','autoltscale']")), DEFAULT },
    { "Azure's storage is no Windows",
      POD(CONTAINER("'command':['curl','https://a.blob.core.windows.net/b']")), DEFAULT },
    { "names and arguments are no hints",
      POD_WITH("'name':'windows'",
               CONTAINER("'name':'windows','args':['a.exe'],'image':'exe/window'")),
      DEFAULT },
};

static const char *guess_of(const char *pod, osfilter_systems default_os)
{
    static const char *const systems[] = { "none", "linux", "windows", "both" };
    const osfilter_assessment *a =
        assessment_of(pod, on_platforms(assuming(default_os), USUAL ",windows/arm64"));
    return formatted("%s %s", systems[a->guessed], a->guess_cause);
}

START_TEST(guesses)
{
    const char *if_windows = rows[_i].if_windows ? rows[_i].if_windows : rows[_i].if_linux;
    assert_same(rows[_i].name, guess_of(rows[_i].pod, 0), "none no-default");
    assert_same(rows[_i].name, guess_of(rows[_i].pod, OSFILTER_LINUX), rows[_i].if_linux);
    assert_same(rows[_i].name, guess_of(rows[_i].pod, OSFILTER_WINDOWS), if_windows);
}
END_TEST

static const char *const namespaces[][2] = {
    { OS "=windows", "namespace-selector" },
    { " spot = true , pool=a", "namespace-selector" },
    { " spot = true,," ARCH "=arm64, topology.kubernetes.io/zone=a ", "default-os" },
};

START_TEST(a_namespace_that_selects_nodes_stops_the_guess)
{
    osfilter_options options = assuming(OSFILTER_LINUX);
    options.namespace_selector = (osfilter_text){ WITH_LEN(namespaces[_i][0]) };
    const osfilter_assessment *a = assessment_of(POD(""), options);
    assert_same(namespaces[_i][0], a->guess_cause, namespaces[_i][1]);
    assert_same("it confines nothing", a->findings[0]->rule->name, "os-unpinned");
}
END_TEST

START_TEST(so_do_the_list_and_images)
{
    const osfilter_options options = with_images(OSFILTER_LINUX);
    assert_same("one OS", assessment_of(POD(SELECTOR(ARCH, "arm64")), options)->guess_cause,
                "platforms");
    assert_same("an image", assessment_of(POD(USES("w2022")), options)->guess_cause, "image");
}
END_TEST

void add_tests(TCase *tests)
{
    ADD_ROWS(tests, guesses, rows);
    ADD_ROWS(tests, a_namespace_that_selects_nodes_stops_the_guess, namespaces);
    tcase_add_test(tests, so_do_the_list_and_images);
}
