/* The assessment's findings, guards and exclusions. */
#include "lib/fixtures.h"

#define CLASS(name) "'runtimeClassName':'" name "'"
#define FROM_DAEMON_SET "'ownerReferences':[{'kind':'DaemonSet'}]"
#define NOT_2022 "excluded=" BUILD "=10.0.17763"

enum setting {
    GUESS = 1,
    IMAGES = 2,
    NO_ARCH = 4,
    TEMPLATE = 8,
    UNBOUND = 16,
};

static const struct {
    const char *name;
    const char *pod;
    const char *said;
    unsigned settings;
} rows[] = {
    { "a silent pod is unpinned", POD(""), "os-unpinned" },
    { "one that opts out is not", POD(AFFINITY(OS, "Exists", "")), "" },
    { "spec.os needs a selector", POD(SPEC_OS("linux")),
      "os-not-scheduled pin=linux(spec.os.name)" },
    { "a conflict", POD(SPEC_OS("linux") "," SELECTOR(OS, "windows")), "os-conflict" },
    { "affinity alone is pinned, and is no finding", POD(AFFINITY(OS, "In", "'windows'")),
      "pin=windows(spec.affinity.nodeAffinity)" },
    { "a value in the wrong case is named", POD(SELECTOR(OS, "Linux")),
      "os-conflict unknown=Linux" },
    { "in affinity too", POD(AFFINITY(BETA_OS, "In", "'Windows','Linux'")),
      "os-conflict unknown=Windows" },
    { "but not where it is only avoided", POD(AFFINITY(OS, "NotIn", "'Windows'")), "" },
    { "the label that stops a guess is named",
      POD("'nodeSelector':{'spot':'1','pool':'a','b':'c'}"), "os-unpinned other=pool", GUESS },
    { "so is a node's name", POD(TERMS("{" BY_NAME "}")), "os-unpinned other=metadata.name",
      GUESS },
    { "whatever its values are", POD(TERMS(TERM("{'key':'pool','operator':'In','values':1}"))),
      "os-unpinned other=pool", GUESS },
    { "and the word that hints at Windows", POD(USES_BOTH("a/NanoServer", "b:ltsc2022")),
      "os-unpinned hint=nanoserver", GUESS },
    { "or the image", POD(USES("a/iis")), "os-unpinned hint=iis", GUESS },
    { "or the field, which outweighs a word",
      POD("'containers':[{'command':['a.exe'],'securityContext':{'windowsOptions':{}}}]"),
      "os-unpinned hint=windowsOptions", GUESS },
    { "but only where it stops the guess", POD(USES("a/iis") "," SELECTOR("pool", "a")),
      "os-unpinned other=pool", GUESS },

    { "the skip label is the host's to honour", POD_WITH("'labels':{'osfilter/skip':''}", SYSCTLS),
      "os-not-scheduled pin=linux(spec.securityContext.sysctls) skip" },
    { "a pod for a virtual node is left alone", POD(SPEC_OS("windows") "," TOLERATES_VIRTUAL_NODES),
      "alone=virtual-node" },
    { "however its toleration is spelled",
      POD(SYSCTLS ",'tolerations':[{'key':'\\u0076irtual-kubelet.io/provider'}]"),
      "alone=virtual-node" },
    { "or if it selects one", POD(SYSCTLS "," SELECTOR("type", "virtual-kubelet")),
      "alone=virtual-node other=type" },
    { "by affinity too", POD(SYSCTLS "," AFFINITY("type", "In", "1,'virtual-kubelet'")),
      "alone=virtual-node other=type" },
    { "but not for another type", POD(SYSCTLS "," SELECTOR("type", "spot")),
      "os-not-scheduled pin=linux(spec.securityContext.sysctls) other=type" },
    { "nor if it avoids them", POD(SYSCTLS "," AFFINITY("type", "NotIn", "'virtual-kubelet'")),
      "os-not-scheduled pin=linux(spec.securityContext.sysctls) other=type" },
    { "its conflict still shows", POD(SPEC_OS("windows") "," SYSCTLS "," TOLERATES_VIRTUAL_NODES),
      "os-conflict alone=virtual-node" },
    { "an annotation that only mentions mirrors changes nothing",
      POD_WITH("'annotations':{'a':'mirror'}", ""), "os-unpinned" },
    { "a mirror pod is left alone",
      POD_WITH("'annotations':{'kubernetes.io/config.mirror':'1'}", SYSCTLS), "alone=mirror-pod" },
    { "whatever it says",
      POD_WITH("'ownerReferences':[{'kind':'Node'}]", SPEC_OS("windows") "," SYSCTLS),
      "alone=mirror-pod" },
    { "so is any that a Node owns",
      POD_WITH("'ownerReferences':[{'kind':'Node'}]", USES("w2022") ",'nodeName':'n'," SYSCTLS),
      "alone=mirror-pod", IMAGES },

    { "spec.resources means Linux", POD(POD_RESOURCES),
      "os-not-scheduled pin=linux(spec.resources)" },
    { "unless an older Windows kubelet may be running it",
      POD(POD_RESOURCES "," USES("a:ltsc2022")), "os-not-scheduled" },
    { "as in a pool", POD(POD_RESOURCES "," SELECTOR("pool", "a")), "os-not-scheduled other=pool" },
    { "though a Linux image settles that",
      POD(POD_RESOURCES "," SELECTOR("pool", "a") "," USES("any-linux")),
      "os-not-scheduled pin=linux(spec.resources) other=pool", IMAGES },
    { "and a Windows one leaves it", POD(POD_RESOURCES "," USES("w2022")),
      "os-not-scheduled image-conflict@0", IMAGES },

    { "a class's selector is merged", POD(CLASS("win") "," SPEC_OS("windows")), "" },
    { "a DaemonSet needs it in its template", POD(CLASS("win")),
      "os-not-scheduled pin=windows(spec.runtimeClassName)", TEMPLATE },
    { "and is content with that", POD(CLASS("win") "," SELECTOR(BETA_OS, "windows")), "",
      TEMPLATE },
    { "a class may contest a label", POD(CLASS("pooled") "," SELECTOR("pool", "b")),
      "os-conflict other=pool contested=pool" },
    { "a later null takes that back",
      POD(CLASS("win") ",'nodeSelector':{" LABEL(OS, "linux") ",'" OS "':null}"), "" },
    { "so does a later value",
      POD(CLASS("pooled") ",'nodeSelector':{'pool':'b','a':'b','pool':'a'}"),
      "os-unpinned other=pool" },
    { "a class's pool leaves the owner be",
      POD_WITH(FROM_DAEMON_SET, CLASS("pooled") "," HOST_PROCESS), "os-unpinned other=pool",
      GUESS },

    { "a bound pod gets no guess", POD("'nodeName':'n'"), "os-unpinned", GUESS },
    { "but does as if unbound", POD_WITH(FROM_DAEMON_SET, "'nodeName':'n'," TERMS("{" BY_NAME "}")),
      "os-unpinned pin=linux(default-os)", GUESS | UNBOUND },

    { "an image gives the OS", POD(USES("any-linux")), "image-not-scheduled@0 pin=linux(image)",
      IMAGES },
    { "and the builds", POD(USES("w2019")),
      "image-not-scheduled@0 pin=windows(image) excluded=" ARCH "=arm64;" BUILD
      "=10.0.20348,10.0.25398,10.0.26100",
      IMAGES },
    { "architecture is left aside unless it is given", POD(USES("w2022")),
      "image-not-scheduled@0 pin=windows(image) " NOT_2022, IMAGES | NO_ARCH },
    { "even where two images differ on it",
      POD(USES_BOTH("amd64", "arm64") "," SELECTOR(OS, "linux")), "", IMAGES | NO_ARCH },
    { "which is otherwise a conflict", POD(USES_BOTH("amd64", "arm64")), "image-conflict@1",
      IMAGES },
    { "the image that narrows is named",
      POD(USES_BOTH("any-linux", "amd64") "," SELECTOR(OS, "linux")),
      "image-not-scheduled@1 excluded=" ARCH "=arm64", IMAGES },
    { "what the selection ensures is not written",
      POD(USES("amd64") ",'nodeSelector':{" PLATFORM("linux") "}"), "", IMAGES },
    { "nor a build that it rules out",
      POD(USES("w2022") "," AFFINITY(BUILD, "In", "'10.0.20348'") "," SELECTOR(OS, "windows")), "",
      IMAGES | NO_ARCH },
    { "an architecture stays if it runs on one OS", POD(USES("multi")),
      "os-unpinned image-not-scheduled@0 " NOT_2022, IMAGES },
    { "a guess leaves no build to exclude", POD(USES("multi")), "os-unpinned pin=linux(default-os)",
      IMAGES | GUESS },
    { "a sidecar of the other OS", POD(USES_BOTH("w2022", "any-linux")), "image-conflict@1",
      IMAGES | GUESS },
    { "an image against the selector", POD(USES("w2022") "," SELECTOR(OS, "linux")),
      "image-conflict@0", IMAGES },
    { "or against the build", POD(USES("w2019") "," SELECTOR(BUILD, "10.0.27000")),
      "image-conflict@0", IMAGES },
    { "or an architecture outside the cluster's", POD(USES("amd64") "," SELECTOR(ARCH, "s390x")),
      "image-conflict@0", IMAGES },
    { "one that no node reports is not judged", POD(USES("amd64") "," SELECTOR(ARCH, "x64")),
      "image-not-scheduled@0 pin=linux(image)", IMAGES },
    { "nor is such a build", POD(USES("w2019") "," SELECTOR(BUILD, "ltsc2022")), "",
      IMAGES | NO_ARCH },
    { "the stated OS is still pinned", POD(USES("w2022") "," SPEC_OS("linux")),
      "os-not-scheduled image-conflict@0 pin=linux(spec.os.name)", IMAGES },
    { "an image for a Windows that Kubernetes has left", POD(USES("w2016")), "image-conflict@0",
      IMAGES },
    { "unless the pod asks for it",
      POD(USES("w2016") "," AFFINITY(BUILD, "In", "'10.0.14393'") "," SELECTOR(OS, "windows")), "",
      IMAGES | NO_ARCH },
    { "a later Windows is a platform too", POD(USES("w2030")),
      "image-not-scheduled@0 pin=windows(image) excluded=" BUILD
      "=10.0.17763,10.0.20348,10.0.25398,10.0.26100",
      IMAGES | NO_ARCH },
    { "the image that is named may be the first", POD(USES_BOTH("any-linux", "multi")),
      "image-not-scheduled@0 pin=linux(image)", IMAGES },
    { "images never pin a bound pod, so they do not answer for its OS",
      POD(USES("amd64") ",'nodeName':'n'"), "os-unpinned", IMAGES },
    { "nor a DaemonSet's", POD_WITH(FROM_DAEMON_SET, USES("amd64")), "os-unpinned", IMAGES },
    { "nor one for a virtual node", POD(USES("amd64") "," TOLERATES_VIRTUAL_NODES),
      "alone=virtual-node", IMAGES },
};

static const char *with(const char *said, const char *lead, const char *word)
{
    return word && word[0] ? formatted("%s%s%s%s", said, said[0] ? " " : "", lead, word) : said;
}

START_TEST(says)
{
    unsigned settings = rows[_i].settings;
    osfilter_systems default_os = settings & GUESS ? OSFILTER_LINUX : 0;
    osfilter_options options = settings & IMAGES ? with_images(default_os) : assuming(default_os);
    if (strstr(rows[_i].pod, "runtimeClassName"))
        options = with_runtime_classes(options);
    options.architecture_count *= !(settings & NO_ARCH);
    options.read_as = settings & TEMPLATE  ? OSFILTER_AS_DAEMON_SET_TEMPLATE
                      : settings & UNBOUND ? OSFILTER_AS_UNBOUND
                                           : 0;

    osfilter_pod *pod = pod_with(rows[_i].pod, &options);
    osfilter_assessment a = { sizeof a };
    require(osfilter_pod_assess(pod, &a) == OSFILTER_OK);
    const char *said = with("", "", a.finding);
    if (a.image_finding)
        said = with(said, "", formatted("%s@%zu", a.image_finding, a.unfit_image));
    if (a.pin)
        said = with(said, a.pin == OSFILTER_LINUX ? "pin=linux" : "pin=windows",
                    formatted("(%s)", a.pin_reason));
    said = with(with(said, "excluded=", a.excluded), "alone=", a.left_alone);
    said = with(with(said, "other=", a.other_label), "contested=", a.contested_label);
    said = with(said, "hint=", a.windows_hint);
    said = with(with(said, "unknown=", a.unknown_os), "", a.has_skip_label ? "skip" : "");
    assert_same(rows[_i].name, said, rows[_i].said);
    osfilter_pod_free(pod);
}
END_TEST

void add_tests(TCase *tests)
{
    ADD_ROWS(tests, says, rows);
}
