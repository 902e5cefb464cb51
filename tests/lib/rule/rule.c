/* The rule, row by row, beyond what the recorded cases reach. */
#include "lib/fixtures.h"

#define LINUX_NODE LINUX("n")
#define WINDOWS_NODE WINDOWS("n")
#define UNKNOWN_NODE UNKNOWN("n")
#define DARWIN_NODE NODE("n", "", RUNS("darwin"))
#define KUBELET(version) NODE("n", "", RUNS("windows") ",'kubeletVersion':'" version "'")
#define BUILT(build) NODE("n", LABEL(BUILD, build), RUNS("windows"))
#define SIXTY_THREE "123456789-123456789_123456789.123456789-123456789-123456789-abc"

static const struct {
    const char *name;
    const char *pod;
    const char *node;
    const char *reason;
    osfilter_systems default_os;
} rows[] = {
    /* The order of the rows: each pod here is the one before, less one fault. */
    { "sysctls come first",
      POD_WITH(OS_LABELLED("linux"),
               SYSCTLS "," SPEC_OS("linux") "," SELECTOR(OS, "linux") "," POD_RESOURCES),
      WINDOWS_NODE, "SysctlForbidden" },
    { "then the OS label",
      POD_WITH(OS_LABELLED("linux"), SPEC_OS("linux") "," SELECTOR(OS, "linux") "," POD_RESOURCES),
      WINDOWS_NODE, "PodOSSelectorNodeLabelDoesNotMatch" },
    { "then spec.os", POD(SPEC_OS("linux") "," SELECTOR(OS, "linux") "," POD_RESOURCES),
      WINDOWS_NODE, "PodOSNotSupported" },
    { "then the selector", POD(SELECTOR(OS, "linux") "," POD_RESOURCES), WINDOWS_NODE,
      "NodeAffinity" },
    { "then pod-level resources", POD(POD_RESOURCES), WINDOWS_NODE, "PodLevelResourcesNotSupported",
      OSFILTER_LINUX },
    { "and last the guess", POD(""), WINDOWS_NODE, "AssumedOSMismatch", OSFILTER_LINUX },
    { "which is off by default", POD(""), WINDOWS_NODE, "Fits" },

    { "sysctls are refused on any OS but Linux", POD(SYSCTLS), DARWIN_NODE, "SysctlForbidden" },
    { "sysctls pass on an unknown OS", POD(SYSCTLS), UNKNOWN_NODE, "Fits" },
    { "an empty OS label is refused everywhere", POD_WITH(OS_LABELLED(""), ""), LINUX_NODE,
      "PodOSSelectorNodeLabelDoesNotMatch" },
    { "an empty OS label is not an unknown OS", POD_WITH(OS_LABELLED(""), ""), UNKNOWN_NODE,
      "NodeOSUnknown" },
    { "a pod's beta label means nothing", POD_WITH("'labels':{" LABEL(BETA_OS, "windows") "}", ""),
      LINUX_NODE, "Fits" },
    { "spec.os with an empty name is refused everywhere", POD(SPEC_OS("")), LINUX_NODE,
      "PodOSNotSupported" },
    { "so is one with no name", POD("'os':{}"), WINDOWS_NODE, "PodOSNotSupported" },
    { "or a null one", POD("'os':{'name':null}"), LINUX_NODE, "PodOSNotSupported" },
    { "a pod's OS is not case-folded", POD(SPEC_OS("Linux")), LINUX_NODE, "PodOSNotSupported" },
    { "an OS that we never heard of can match", POD(SPEC_OS("plan-nine")),
      NODE("n", "", RUNS("Plan-Nine")), "Fits" },
    { "a long OS is compared whole", POD(SPEC_OS("windows-server-a")),
      NODE("n", "", RUNS("windows-server-b")), "PodOSNotSupported" },
    { "a NUL does not end an OS", POD(SPEC_OS("linux\\u0000")), LINUX_NODE, "PodOSNotSupported" },
    { "a guess keeps a pod off a third OS", POD(""), DARWIN_NODE, "AssumedOSMismatch",
      OSFILTER_LINUX },

    { "nodeInfo beats both labels", POD(SPEC_OS("windows")),
      NODE("n", PLATFORM("linux"), RUNS("windows")), "Fits" },
    { "the stable label beats the beta one", POD(SPEC_OS("windows")),
      NODE("n", LABEL(OS, "Windows") "," LABEL(BETA_OS, "linux"), RUNS("")), "Fits" },
    { "an empty label gives way to the beta one", POD(SPEC_OS("linux")),
      NODE("n", LABEL(OS, "") "," LABEL(BETA_OS, "LINUX"), ""), "Fits" },
    { "three empty sources are an unknown OS", POD(SPEC_OS("linux")),
      NODE("n", PLATFORM(""), RUNS("")), "NodeOSUnknown" },
    { "a false OS label does not match", POD(SELECTOR(OS, "linux")),
      NODE("n", PLATFORM("linux"), RUNS("windows")), "NodeAffinity" },
    { "a false OS label reads as the true OS", POD(SELECTOR(OS, "windows")),
      NODE("n", PLATFORM("linux"), RUNS("windows")), "Fits" },
    { "a false beta label reads as it is", POD(SELECTOR(BETA_OS, "linux")),
      NODE("n", PLATFORM("linux"), RUNS("windows")), "Fits" },
    { "a missing OS label is not made up", POD(SELECTOR(OS, "linux")), NODE("n", "", RUNS("linux")),
      "NodeAffinity" },
    { "an empty selector value needs the label", POD(SELECTOR(BUILD, "")), LINUX_NODE,
      "NodeAffinity" },
    { "an empty selector value matches an empty label", POD(SELECTOR(BUILD, "")), BUILT(""),
      "Fits" },
    { "the beta architecture is a platform label", POD(SELECTOR(BETA_ARCH, "arm64")),
      NODE("n", LABEL(BETA_ARCH, "amd64"), ""), "NodeAffinity" },
    { "every key of a selector must match",
      POD("'nodeSelector':{" LABEL(OS, "linux") "," LABEL(ARCH, "arm64") "}"), LINUX_NODE,
      "NodeAffinity" },

    { "selector and affinity must both hold",
      POD(SELECTOR(OS, "linux") "," AFFINITY(OS, "In", "'windows'")), LINUX_NODE, "NodeAffinity" },
    { "no terms match nothing", POD(REQUIRED("{}")), LINUX_NODE, "NodeAffinity" },
    { "a null requirement matches all", POD(REQUIRED("null")), LINUX_NODE, "Fits" },
    { "terms are alternatives",
      POD(TERMS(TERM(MATCH(OS, "In", "'windows'")) ",{}," TERM(MATCH(OS, "In", "'a','linux'")))),
      LINUX_NODE, "Fits" },
    { "a term's first expression counts",
      POD(TERMS(TERM(MATCH(ARCH, "In", "'arm64'") "," MATCH(OS, "Exists", "")))), LINUX_NODE,
      "NodeAffinity" },
    { "a term's last expression counts",
      POD(TERMS(TERM(MATCH(OS, "Exists", "") "," MATCH(ARCH, "In", "'arm64'")))), LINUX_NODE,
      "NodeAffinity" },
    { "another key counts as met",
      POD(TERMS(TERM(MATCH("pool", "In", "'a'")) "," TERM(MATCH(OS, "In", "'windows'")))),
      LINUX_NODE, "Fits" },
    { "another key does not excuse its term",
      POD(TERMS(TERM(MATCH(OS, "In", "'windows'") "," MATCH("pool", "Exists", "")))), LINUX_NODE,
      "NodeAffinity" },
    { "matchFields counts as met", POD(TERMS("{" BY_NAME "}")), LINUX_NODE, "Fits" },
    { "an invalid term spoils no other",
      POD(TERMS(TERM(MATCH(OS, "In", "")) "," TERM(MATCH(OS, "In", "'linux'")))), LINUX_NODE,
      "Fits" },
    { "NotIn holds without the label", POD(AFFINITY(BUILD, "NotIn", "''")), LINUX_NODE, "Fits" },
    { "NotIn needs a value", POD(AFFINITY(OS, "NotIn", "")), LINUX_NODE, "NodeAffinity" },
    { "Exists needs the label", POD(AFFINITY(BUILD, "Exists", "")), LINUX_NODE, "NodeAffinity" },
    { "Exists takes no value", POD(AFFINITY(OS, "Exists", "'linux'")), LINUX_NODE, "NodeAffinity" },
    { "DoesNotExist holds without the label", POD(AFFINITY(BUILD, "DoesNotExist", "")), LINUX_NODE,
      "Fits" },
    { "DoesNotExist takes no value", POD(AFFINITY(BUILD, "DoesNotExist", "'a'")), LINUX_NODE,
      "NodeAffinity" },
    { "operators are case-sensitive", POD(AFFINITY(OS, "in", "'linux'")), LINUX_NODE,
      "NodeAffinity" },
    { "a value may have 63 characters", POD(AFFINITY(OS, "NotIn", "'" SIXTY_THREE "'")), LINUX_NODE,
      "Fits" },
    { "a value may not have 64", POD(AFFINITY(OS, "NotIn", "'" SIXTY_THREE "d'")), LINUX_NODE,
      "NodeAffinity" },
    { "a value may not end in a dash", POD(AFFINITY(OS, "In", "'linux','a-'")), LINUX_NODE,
      "NodeAffinity" },
    { "a value may not hold a space", POD(AFFINITY(OS, "In", "'a b','linux'")), LINUX_NODE,
      "NodeAffinity" },
    { "leading zeros are decimal", POD(AFFINITY(BUILD, "Gt", "'0204'")), BUILT("0206"), "Fits" },
    { "Gt is strict", POD(AFFINITY(BUILD, "Gt", "'5'")), BUILT("5"), "NodeAffinity" },
    { "Lt is strict", POD(AFFINITY(BUILD, "Lt", "'5'")), BUILT("5"), "NodeAffinity" },
    { "Lt holds below", POD(AFFINITY(BUILD, "Lt", "'5'")), BUILT("4"), "Fits" },
    { "a label may be the least int64", POD(AFFINITY(BUILD, "Lt", "'0'")),
      BUILT("-9223372036854775808"), "Fits" },
    { "a label may have a plus sign", POD(AFFINITY(BUILD, "Gt", "'0'")), BUILT("+1"), "Fits" },
    { "a label past int64 is no number", POD(AFFINITY(BUILD, "Gt", "'0'")),
      BUILT("9223372036854775808"), "NodeAffinity" },
    { "a bound past int64 is invalid", POD(AFFINITY(BUILD, "Lt", "'99999999999999999999'")),
      BUILT("1"), "NodeAffinity" },
    { "a negative bound is no label value", POD(AFFINITY(BUILD, "Gt", "'-1'")), BUILT("1"),
      "NodeAffinity" },
    { "Gt takes one value", POD(AFFINITY(BUILD, "Gt", "'1','2'")), BUILT("3"), "NodeAffinity" },
    { "Lt fails without the label", POD(AFFINITY(BUILD, "Lt", "'1'")), LINUX_NODE, "NodeAffinity" },
    { "a Windows build is no number", POD(AFFINITY(BUILD, "Gt", "'1'")), WINDOWS_NODE,
      "NodeAffinity" },

    { "memory requests are pod-level resources", POD("'resources':{'requests':{'memory':0}}"),
      WINDOWS_NODE, "PodLevelResourcesNotSupported" },
    { "so are huge pages, on any OS but Linux",
      POD("'resources':{'limits':{'hugepages-2Mi':'2Mi'}}"), DARWIN_NODE,
      "PodLevelResourcesNotSupported" },
    { "storage and claims are not",
      POD("'resources':{'claims':[{}],'limits':{'ephemeral-storage':'1'}}"), WINDOWS_NODE, "Fits" },
    { "nor are a container's resources", POD("'containers':[{" POD_RESOURCES "}]"), WINDOWS_NODE,
      "Fits" },
    { "1.33 ignores pod-level resources", POD(POD_RESOURCES), KUBELET("v1.33.99-eks-1"), "Fits" },
    { "1.9 is before 1.34", POD(POD_RESOURCES), KUBELET("v1.9"), "Fits" },
    { "so is 0.40", POD(POD_RESOURCES), KUBELET("0.40.0"), "Fits" },
    { "1.34 refuses them", POD(POD_RESOURCES), KUBELET("v1.34.0-rc.1"),
      "PodLevelResourcesNotSupported" },
    { "so does 1.100", POD(POD_RESOURCES), KUBELET("v1.100.0"), "PodLevelResourcesNotSupported" },
    { "so does 2.0", POD(POD_RESOURCES), KUBELET("v2.0.0"), "PodLevelResourcesNotSupported" },
    { "a version that is none counts as new", POD(POD_RESOURCES), KUBELET("dev"),
      "PodLevelResourcesNotSupported" },
    { "an absurd version does not overflow", POD(POD_RESOURCES), KUBELET("v1.99999999999"),
      "PodLevelResourcesNotSupported" },

    { "null is absent in a pod",
      "{'kind':null,'status':null,'metadata':{'labels':{'" OS
      "':null}},'spec':{'os':null,'template':null,'securityContext':{'sysctls':[null]},'"
      "resources':{'limits':{'cpu':null}},'nodeSelector':{'" OS "':null,'pool':null}}}",
      WINDOWS_NODE, "Fits" },
    { "null is absent in a node", POD(SPEC_OS("linux")),
      "{'kind':null,'metadata':{'name':null,'labels':null},'spec':null,'status':null}",
      "NodeOSUnknown" },
    { "fields that are not read may hold anything",
      "{'apiVersion':1,'x':[1e999],'status':3,'spec':{'containers':7,'\\u0000':0}}",
      "{'spec':[],'metadata':{'labels':{'a':1}},'status':{'images':{}}}", "Fits" },
    { "the last key wins in a pod",
      POD(SPEC_OS("windows") ",'os':{'name':'windows','name':'linux'}"), LINUX_NODE, "Fits" },
    { "the last spec wins whole", "{'spec':{" SPEC_OS("windows") "},'spec':{}}", LINUX_NODE,
      "Fits" },
    { "the last key wins in a selector",
      POD("'nodeSelector':{" LABEL(OS, "windows") "," LABEL(OS, "linux") "}"), LINUX_NODE, "Fits" },
    { "the last key wins in a node", POD(SPEC_OS("linux")),
      "{'status':{'nodeInfo':{" RUNS("linux") "}},'status':{},'metadata':{" OS_LABELLED(
          "linux") ",'labels':{}}}",
      "NodeOSUnknown" },
    { "keys and values are unescaped",
      "{'sp\\u0065c':{'nodeSelector':{'kubernetes.io\\/os':'\\u006Cinux'}}}",
      NODE("n", "'kubernetes.io\\/\\u006fs':'w\\u0069ndows'", ""), "NodeAffinity" },
    { "keys are matched by their path",
      POD_WITH("'annotations':{" LABEL(OS, "windows") "},'managedFields':[{'spec':{" SPEC_OS(
                   "windows") "}}]",
               ""),
      LINUX_NODE, "Fits" },
    { "a node's annotations are not its labels", POD(SPEC_OS("linux")),
      "{'metadata':{'annotations':{" LABEL(OS, "linux") "}},'nodeInfo':{" RUNS("linux") "}}",
      "NodeOSUnknown" },
};

START_TEST(gives_the_verdict)
{
    osfilter_verdict verdict = verdict_of(rows[_i].pod, rows[_i].node, rows[_i].default_os);
    assert_same(rows[_i].name, osfilter_verdict_reason(verdict), rows[_i].reason);
}
END_TEST

static const struct {
    osfilter_verdict verdict;
    const char *reason;
    const char *field;
} words[] = {
    { OSFILTER_FITS, "Fits", "fit" },
    { OSFILTER_SYSCTL_FORBIDDEN, "SysctlForbidden", "spec.securityContext.sysctls" },
    { OSFILTER_POD_LABEL_MISMATCH, "PodOSSelectorNodeLabelDoesNotMatch", OS " label" },
    { OSFILTER_POD_OS_MISMATCH, "PodOSNotSupported", "spec.os.name" },
    { OSFILTER_NODE_AFFINITY, "NodeAffinity", "nodeSelector" },
    { OSFILTER_POD_LEVEL_RESOURCES, "PodLevelResourcesNotSupported", "spec.resources" },
    { OSFILTER_ASSUMED_OS_MISMATCH, "AssumedOSMismatch", "assumed" },
    { OSFILTER_NODE_OS_UNKNOWN, "NodeOSUnknown", "no known OS" },
    { 0, "Unknown", "unknown" },
    { 255, "Unknown", "unknown" },
};

START_TEST(a_message_follows_a_count_and_names_the_field)
{
    const char *message = osfilter_verdict_message(words[_i].verdict);
    ck_assert_str_eq(osfilter_verdict_reason(words[_i].verdict), words[_i].reason);
    ck_assert_ptr_eq(strstr(message, "node(s) "), message);
    assert_contains(words[_i].reason, message, words[_i].field);
    /* The extender writes it into JSON as it stands. */
    ck_assert_ptr_null(strpbrk(message, "\"\\"));
}
END_TEST

void add_tests(TCase *tests)
{
    ADD_ROWS(tests, gives_the_verdict, rows);
    ADD_ROWS(tests, a_message_follows_a_count_and_names_the_field, words);
}
