/* osfilter: on which nodes can a pod not run, because of their platform?
 *
 * This header is the whole ABI of libosfilter.so.2, and its reference manual.
 *
 * Compatibility: within a major version the ABI only grows. A later library may add functions,
 * statuses, verdicts, flags, stable words such as causes and rules, and fields at the end of a
 * struct that has a `size`, or that only the library makes. No other struct ever changes, so arrays
 * of it stay valid.
 *
 * These hold for every call, unless its own comment says otherwise:
 * Input:   JSON is UTF-8, given as a pointer and a length. It needs no terminator and is not kept.
 *          `null` is the same as absent, and unknown fields are ignored. Where a key is repeated
 *          the last value counts, though a wrong type in an earlier one may still be an error.
 *          Nothing that a struct of fields points to is kept, and its strings are UTF-8 too.
 * Memory:  a returned `const char *` ends with a NUL and is not the caller's to free.
 * Threads: the library has no global state, starts no threads and never waits. An object may be
 *          used, and freed, on any thread. Calls that take it as const may run at the same time.
 * Failure: a status other than OSFILTER_OK is returned, `*out` objects are NULL, and `error` says
 *          why. `options` and `error` may always be NULL. */
#ifndef OSFILTER_H
#define OSFILTER_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Version --------------------------------------------------------------------------------- */

#define OSFILTER_ABI_MAJOR 2
#define OSFILTER_ABI_MINOR 0

/* major << 16 | minor. A host needs the major it was built with, and at least that minor. */
uint32_t osfilter_abi_version(void);

/* The instructions that the hot path uses on this processor, for people to read: "portable",
 * "avx2", "avx2+avx512" or "neon". Later versions may add names. Static. */
const char *osfilter_vector_path(void);

/* ---- Errors ---------------------------------------------------------------------------------- */

typedef int32_t osfilter_status;

enum {
    OSFILTER_OK = 0,
    OSFILTER_ERROR_ARGUMENT = 1,  /* a NULL pointer, or an option or flag that is not understood */
    OSFILTER_ERROR_MEMORY = 2,    /* an allocation failed */
    OSFILTER_ERROR_SYNTAX = 3,    /* the input is not JSON, or is cut off */
    OSFILTER_ERROR_FIELD = 4,     /* a field that is read has the wrong type, or is missing */
    OSFILTER_ERROR_KIND = 5,      /* the input is another kind of object */
    OSFILTER_ERROR_LIMIT = 6,     /* the input nests too deeply, or a list in it is too long */
    OSFILTER_ERROR_CAPACITY = 7,  /* the caller's buffer is too small */
    OSFILTER_ERROR_NOT_FOUND = 8, /* no node or image has that name or index */
    OSFILTER_ERROR_NO_NODES = 9   /* the answer needs a node set, and none was given */
};

/* The caller's 256 bytes. Both strings are terminated, valid UTF-8 and one line long.
 * A call that succeeds sets `status` and `offset` to 0 and leaves the strings empty. */
typedef struct osfilter_error {
    uint64_t offset; /* of the fault, in bytes from the start of the JSON */
    osfilter_status status;
    char path[140];    /* as in items[2].metadata.name; "..." stands for a start that did not fit */
    char message[104]; /* as in: expected a string, found true */
} osfilter_error;

/* A few words on a status, for the calls that take no `error`. Static; never NULL. */
const char *osfilter_status_message(osfilter_status status);

/* ---- Verdicts -------------------------------------------------------------------------------- */

/* OSFILTER_FITS accepts the node. Every other value, future ones too, rejects it.
 * Verdicts are numbered from 1 without gaps. */
typedef uint8_t osfilter_verdict;

enum {
    OSFILTER_FITS = 1,
    OSFILTER_SYSCTL_FORBIDDEN = 2,    /* spec.securityContext.sysctls, and the node is not Linux */
    OSFILTER_POD_LABEL_MISMATCH = 3,  /* the pod's kubernetes.io/os label is not the node's OS */
    OSFILTER_POD_OS_MISMATCH = 4,     /* spec.os.name is not the node's OS */
    OSFILTER_NODE_AFFINITY = 5,       /* selector or affinity on OS, architecture or build fails */
    OSFILTER_POD_LEVEL_RESOURCES = 6, /* spec.resources, on a kubelet that refuses them */
    OSFILTER_ASSUMED_OS_MISMATCH = 7, /* the node's OS is not the one guessed under `default_os` */
    OSFILTER_NODE_OS_UNKNOWN = 8,     /* the pod names an OS, and the node does not */

    /* Only where the options have `images`. */
    OSFILTER_IMAGE_OS_MISMATCH = 9,    /* an image has no variant for the node's OS */
    OSFILTER_IMAGE_ARCH_MISMATCH = 10, /* none of those is for an architecture that it runs */
    OSFILTER_IMAGE_BUILD_MISMATCH = 11 /* none of those fits its Windows build */
};

/* One stable word, the kubelet's own where it has one: "Fits", "PodOSNotSupported" and so on.
 * Static. "Unknown" for a value that is no verdict. */
const char *osfilter_verdict_reason(osfilter_verdict verdict);

/* Words that follow a count and name the field to look at, as in
 * "node(s) didn't match the pod's spec.os.name". Static; never NULL; may be reworded. */
const char *osfilter_verdict_message(osfilter_verdict verdict);

/* ---- Options --------------------------------------------------------------------------------- */

/* Operating systems, one bit each. */
typedef uint32_t osfilter_systems;

enum {
    OSFILTER_LINUX = 1,
    OSFILTER_WINDOWS = 2
};

/* A string that needs no terminator. `data` may be NULL when `len` is 0. */
typedef struct osfilter_text {
    const char *data;
    size_t len;
} osfilter_text;

typedef struct osfilter_label {
    osfilter_text key;
    osfilter_text value;
} osfilter_label;

typedef struct osfilter_runtime_class {
    osfilter_text name;
    const osfilter_label *node_selector; /* scheduling.nodeSelector */
    size_t node_selector_count;
} osfilter_runtime_class;

typedef struct osfilter_images osfilter_images;
typedef struct osfilter_nodes osfilter_nodes;
typedef struct osfilter_platforms osfilter_platforms;

/* Values of `read_as`. */
enum {
    /* A DaemonSet's template, whose controller picks nodes without its RuntimeClass. */
    OSFILTER_AS_DAEMON_SET_TEMPLATE = 1,
    /* The pod before it was given a node: with no nodeName, and without the owner and the
     * matchFields that a DaemonSet's controller adds. */
    OSFILTER_AS_UNBOUND = 2
};

/* Start from `osfilter_options options = { sizeof options };`: zero is each field's default.
 * A larger struct from a later header is accepted as long as the extra bytes are zero. */
typedef struct osfilter_options {
    uint32_t size;

    /* For verdicts, assessments and patches. */

    /* The system to assume for a pod that says nothing of its own. 0 makes no guess. */
    osfilter_systems default_os;
    /* Label keys that a pod may select on and still be guessed for, beside architecture, zone and
     * region. Selecting on any other stops the guess, since a pool's label may mean Windows. */
    const osfilter_text *neutral_labels;
    size_t neutral_label_count;
    /* What is known of images. With NULL, images are neither judged nor listed. */
    const osfilter_images *images;
    /* 1 believes a single manifest's architecture without the doubts "label" and "nodes". */
    uint32_t trust_single_manifests;
    uint32_t read_as; /* 0 reads the pod as it stands, as the three messages always do */

    /* The cluster, for assessments and patches. No verdict depends on these. */

    /* Those that it has, or will have. NULL stands for osfilter_platforms_assume()'s. A list
     * without the entry `nodes` is refused beside a `default_os` that it lacks. */
    const osfilter_platforms *platforms;
    /* Its Nodes, from osfilter_nodes_new_detailed(), or NULL. A Node is open to a pod if it is not
     * cordoned, meets the whole selector and required affinity, and has no taint that keeps the pod
     * off. A platform in doubt is excluded if a Node of its OS is open, has the OS and architecture
     * labels, and surely runs every image, which no unread one does. */
    const osfilter_nodes *nodes;

    /* For a pod that no API server has admitted yet. */

    /* The selector of the class that it names is merged into its own, as admission would do. */
    const osfilter_runtime_class *runtime_classes;
    size_t runtime_class_count;
    /* Its namespace's node selector, as the annotation has it, "KEY=V,KEY=V". A cluster may merge
     * that into the pod's or ignore it, so it confines nothing, but it stops the guess and raises
     * doubts as the pod's own would, and no `fix` contradicts it. */
    osfilter_text namespace_selector;
    /* 1 says that this is such a pod. A class that is not among `runtime_classes` may then select
     * anything, so the pod is not "os-unpinned", and no `fix` has an architecture. */
    uint32_t is_manifest;

    /* Images to skip, beside placeholders: see `skipped` in osfilter_image_use. */

    /* 1 says that the pod's workload has the label osfilter/skip, which then counts as the pod's.
     * The three messages ignore this. */
    uint32_t has_skip_label;
    /* Globs as fnmatch() takes them, of up to 1,024 bytes, in which `*` matches `/` too. Each is held
     * against the name with and without its tag and digest: as it is written and, on Docker Hub, as
     * in both "nginx" and "docker.io/library/nginx". */
    const osfilter_text *skipped_images;
    size_t skipped_image_count;

    /* A list of one platform, which need not be among `platforms`; or NULL. With it an assessment
     * has `to_destination`, and is otherwise the same. */
    const osfilter_platforms *destination;

    /* For osfilter_admission_review() alone. */

    /* Architectures, such as "arm64", whose nodes have the taint kubernetes.io/arch=NAME:NoSchedule.
     * A Pod is given that toleration if each of its `images` is known to run there, whether or not
     * `platforms` has that architecture. A DaemonSet never is. */
    const osfilter_text *tolerated_architectures;
    size_t tolerated_architecture_count;
} osfilter_options;

/* Fails as every call that takes these options would. */
osfilter_status osfilter_options_check(const osfilter_options *options, osfilter_error *error);

/* ---- One pod, one node ----------------------------------------------------------------------- */

/* Judges a v1 Pod against a v1 Node: the easy way in from any language.
 * Failure: *out is 0, which rejects. The message starts with "pod: " or "node: " when the fault
 *          lies in one of the two. */
osfilter_status osfilter_check(const char *pod_json, size_t pod_len, const char *node_json,
                               size_t node_len, const osfilter_options *options,
                               osfilter_verdict *out, osfilter_error *error);

/* ---- Pods ------------------------------------------------------------------------------------ */

typedef struct osfilter_pod osfilter_pod;

/* Digests a v1 Pod for filtering. `kind` may be missing, so a pod template will do too.
 * Memory:  nothing in `options` is kept. Release *out with osfilter_pod_free().
 * Threads: the result is immutable and may be shared.
 * Failure: a workload that merely holds a template is OSFILTER_ERROR_KIND, as is a PodSpec. */
osfilter_status osfilter_pod_parse(const char *json, size_t len, const osfilter_options *options,
                                   osfilter_pod **out, osfilter_error *error);

/* One of a node selector term's matchExpressions or matchFields. */
typedef struct osfilter_requirement {
    osfilter_text key;
    osfilter_text operator_name; /* "In", "Exists" and so on */
    const osfilter_text *values;
    size_t value_count;
} osfilter_requirement;

typedef struct osfilter_term {
    const osfilter_requirement *match_expressions;
    size_t match_expression_count;
    const osfilter_requirement *match_fields;
    size_t match_field_count;
} osfilter_term;

/* The taints that a toleration's key and value apply to. */
typedef struct osfilter_toleration_scope {
    osfilter_text operator_name; /* "Exists"; or "Equal", which may be left empty */
    osfilter_text effect;
} osfilter_toleration_scope;

/* Bits of `flags`, for what a string or a count cannot say. A container takes the first two. */
enum {
    OSFILTER_HAS_WINDOWS_OPTIONS = 1,   /* securityContext.windowsOptions is there */
    OSFILTER_HAS_HOST_PROCESS = 2,      /* its hostProcess is true */
    OSFILTER_HAS_SYSCTLS = 4,           /* spec.securityContext.sysctls is not empty */
    OSFILTER_HAS_OS = 8,                /* spec.os is there, even with no name */
    OSFILTER_HAS_REQUIRED_AFFINITY = 16 /* required node affinity is there, even with no term */
};

typedef struct osfilter_container {
    uint32_t flags;
    uint32_t reserved; /* 0 */
    osfilter_text name;
    osfilter_text image;
    osfilter_text image_pull_policy;
    const osfilter_text *command;
    size_t command_count;
} osfilter_container;

/* One of spec.volumes that has an `image`. */
typedef struct osfilter_image_volume {
    osfilter_text name;
    osfilter_text reference;
    osfilter_text pull_policy;
} osfilter_image_volume;

/* A Pod as a host with typed objects holds it. Give each list whole, and the library picks.
 * `size` works as in osfilter_options. */
typedef struct osfilter_pod_fields {
    uint32_t size;
    uint32_t flags;
    const osfilter_label *labels;
    size_t label_count;
    const osfilter_label *annotations;
    size_t annotation_count;
    const osfilter_text *owner_kinds; /* the kind of each of metadata.ownerReferences */
    size_t owner_kind_count;
    osfilter_text os_name;
    osfilter_text node_name;
    osfilter_text runtime_class_name;
    const osfilter_text *resource_names; /* the keys of spec.resources' requests and limits */
    size_t resource_name_count;
    const osfilter_label *node_selector;
    size_t node_selector_count;
    const osfilter_term *required_terms; /* of node affinity */
    size_t required_term_count;
    const osfilter_term *preferred_terms; /* the `preference` of each */
    size_t preferred_term_count;
    const osfilter_label *tolerations; /* the key and value of each */
    size_t toleration_count;
    const osfilter_container *containers; /* spec.containers, and then spec.initContainers */
    size_t container_count;
    const osfilter_image_volume *image_volumes;
    size_t image_volume_count;
    /* One for each of `tolerations`. With NULL, the pod counts as tolerating no taint. */
    const osfilter_toleration_scope *toleration_scopes;
} osfilter_pod_fields;

/* osfilter_pod_parse() without the JSON. */
osfilter_status osfilter_pod_from_fields(const osfilter_pod_fields *fields,
                                         const osfilter_options *options, osfilter_pod **out,
                                         osfilter_error *error);

/* NULL is ignored. */
void osfilter_pod_free(osfilter_pod *pod);

/* ---- Node sets ------------------------------------------------------------------------------- */

/* An osfilter_nodes holds nodes in order, each reduced to its name and platform.
 * Threads: any number may read a set. An update, which is any call that takes it without const,
 *          needs the caller's exclusive lock.
 * Failure: an update that fails leaves the set as it was. */

/* Makes an empty set. Release *out with osfilter_nodes_free(). */
osfilter_status osfilter_nodes_new(osfilter_nodes **out, osfilter_error *error);

/* The same for a set that also keeps each node's labels, taints and cordon, as the option `nodes`
 * needs. It filters as fast, and takes longer to fill. */
osfilter_status osfilter_nodes_new_detailed(osfilter_nodes **out, osfilter_error *error);

/* Makes a set from a Node, a NodeList, a List or an array. Where `kind` is missing, an object with
 * `items`, even null, is a list. Order is kept, and so are nodes with a repeated name or none.
 * Memory:  release *out with osfilter_nodes_free(). */
osfilter_status osfilter_nodes_parse(const char *json, size_t len, osfilter_nodes **out,
                                     osfilter_error *error);

/* NULL is ignored. */
void osfilter_nodes_free(osfilter_nodes *nodes);

/* Appends whatever osfilter_nodes_parse() takes, such as the next page of a list. */
osfilter_status osfilter_nodes_add(osfilter_nodes *nodes, const char *json, size_t len,
                                   osfilter_error *error);

/* Replaces the node that has this one Node's name, which keeps its index, or else appends it.
 * Failure: a node with no name is OSFILTER_ERROR_FIELD. */
osfilter_status osfilter_nodes_put(osfilter_nodes *nodes, const char *json, size_t len,
                                   osfilter_error *error);

typedef struct osfilter_taint {
    osfilter_text key;
    osfilter_text value;
    osfilter_text effect;
} osfilter_taint;

/* A Node as a host with typed objects holds it. `size` works as in osfilter_options. */
typedef struct osfilter_node_fields {
    uint32_t size;
    uint32_t is_unschedulable;      /* 1 for spec.unschedulable */
    osfilter_text name;             /* metadata.name */
    osfilter_text operating_system; /* status.nodeInfo.operatingSystem */
    osfilter_text kubelet_version;  /* status.nodeInfo.kubeletVersion */
    const osfilter_label *labels;   /* metadata.labels: give them all, and the library picks */
    size_t label_count;
    osfilter_text architecture;   /* status.nodeInfo.architecture */
    osfilter_text kernel_version; /* status.nodeInfo.kernelVersion */
    const osfilter_taint *taints; /* spec.taints, which only a detailed set keeps */
    size_t taint_count;
} osfilter_node_fields;

/* osfilter_nodes_put() without the JSON. */
osfilter_status osfilter_nodes_put_fields(osfilter_nodes *nodes, const osfilter_node_fields *fields,
                                          osfilter_error *error);

/* Removes every node of that name. Others may move to new indexes.
 * Failure: OSFILTER_ERROR_NOT_FOUND. */
osfilter_status osfilter_nodes_remove(osfilter_nodes *nodes, const char *name, size_t len);

/* Finds the node of that name, or the last to be added if there are several. `index` may be NULL.
 * Failure: OSFILTER_ERROR_NOT_FOUND, and *index is untouched. No node is found by an empty name. */
osfilter_status osfilter_nodes_find(const osfilter_nodes *nodes, const char *name, size_t len,
                                    size_t *index);

/* 0 for NULL. */
size_t osfilter_nodes_count(const osfilter_nodes *nodes);

/* A node's name, and its OS in lower case; "" where it has none. `len` may be NULL.
 * Memory:  the string lasts until the set is next updated or freed.
 * Failure: NULL, and *len is 0, when `index` is out of range. */
const char *osfilter_nodes_name(const osfilter_nodes *nodes, size_t index, size_t *len);
const char *osfilter_nodes_os(const osfilter_nodes *nodes, size_t index, size_t *len);

/* The same for its architecture, from nodeInfo or else its labels, and for a Windows node's build,
 * as "10.0.20348", from its label or else its kernel version. */
const char *osfilter_nodes_arch(const osfilter_nodes *nodes, size_t index, size_t *len);
const char *osfilter_nodes_build(const osfilter_nodes *nodes, size_t index, size_t *len);

/* ---- The hot path ---------------------------------------------------------------------------- */

/* Judges every node: verdicts[i] belongs to node i. `verdicts` may be NULL if `capacity` is 0.
 * Memory:  allocates nothing, and writes osfilter_nodes_count() verdicts.
 * Failure: OSFILTER_ERROR_CAPACITY when they do not fit; nothing is written. */
osfilter_status osfilter_filter(const osfilter_pod *pod, const osfilter_nodes *nodes,
                                osfilter_verdict *verdicts, size_t capacity);

/* Judges one node that is in no set, and needs no name.
 * Failure: *out is 0, which rejects. */
osfilter_status osfilter_pod_judge(const osfilter_pod *pod, const osfilter_node_fields *node,
                                   osfilter_verdict *out, osfilter_error *error);

/* ---- A cluster's platforms ------------------------------------------------------------------- */

/* An osfilter_platforms is a list of 1 to 64 platforms, each once.
 * Memory:  release *out with osfilter_platforms_free(), which ignores NULL. No pod refers to it.
 * Threads: immutable. */

/* Some of a list: bit i is the platform that osfilter_platforms_name() gives for i.
 * Store the names and not the bits: a later library may know another Windows build. */
typedef uint64_t osfilter_platform_set;

/* Reads a list such as "linux/amd64,linux/arm64,windows/amd64:10.0.20348", and keeps its order.
 * White space separates entries too, and one that is repeated counts once. A Windows entry with no
 * build stands for each release of Windows Server that Kubernetes runs on.
 * Failure: OSFILTER_ERROR_FIELD, whose message names the entry and its right spelling, and whose
 *          offset is the entry's. OSFILTER_ERROR_LIMIT for too many platforms or builds.
 *          OSFILTER_ERROR_NO_NODES if all is well, but the list has the entry `nodes`. */
osfilter_status osfilter_platforms_parse(const char *list, size_t len, osfilter_platforms **out,
                                         osfilter_error *error);

/* The same, where the entry `nodes` stands for `of_nodes`, or for no platform if that is NULL.
 * A node group that is scaled to zero has no Node, so a list with that entry may lack a platform:
 * a pod's own fields and the guess then pin it even where one OS is listed, and admission takes
 * nothing back because a platform is missing. A list without the entry is exact.
 * Failure: OSFILTER_ERROR_NO_NODES only if no platform is left. */
osfilter_status osfilter_platforms_expand(const char *list, size_t len,
                                          const osfilter_platforms *of_nodes,
                                          osfilter_platforms **out, osfilter_error *error);

/* Lists the platforms of these nodes, sorted, as the entry `nodes` would. A node of unknown OS or
 * architecture is left out, and a Windows node of unknown build is read as an entry with none.
 * Failure: OSFILTER_ERROR_NO_NODES if that leaves none; OSFILTER_ERROR_LIMIT. */
osfilter_status osfilter_platforms_from_nodes(const osfilter_nodes *nodes, osfilter_platforms **out,
                                              osfilter_error *error);

/* Makes the list for a cluster of which nothing is known: linux/amd64, linux/arm64 and
 * windows/amd64. No architecture is ever written for it, and a pod that selects, or is built for,
 * only some other platform is assessed on that one. */
osfilter_status osfilter_platforms_assume(osfilter_platforms **out, osfilter_error *error);

void osfilter_platforms_free(osfilter_platforms *platforms);

/* A platform as a list spells it, with its build if it is Windows; NULL past the last. The string
 * lasts as long as the list. `len` may be NULL. */
const char *osfilter_platforms_name(const osfilter_platforms *platforms, size_t index, size_t *len);

/* Those of these systems. None for NULL. */
osfilter_platform_set osfilter_platforms_of(const osfilter_platforms *platforms,
                                            osfilter_systems systems);

/* Finds the platform of the node at index `node`: one bit, or one for each listed build where a
 * Windows node's is unknown.
 * Failure: *out is 0. OSFILTER_ERROR_NOT_FOUND if it is not listed, or there is no such node;
 *          OSFILTER_ERROR_FIELD if the node's OS or architecture is unknown. */
osfilter_status osfilter_platforms_find(const osfilter_platforms *platforms,
                                        const osfilter_nodes *nodes, size_t node,
                                        osfilter_platform_set *out);

enum {
    OSFILTER_PLATFORM_WORDS = 4096 /* room for the words for any set */
};

/* Writes a set for people, as in "linux/arm64 and windows/amd64", with a terminator; or "".
 * Failure: OSFILTER_ERROR_CAPACITY, and nothing is written. */
osfilter_status osfilter_platforms_describe(const osfilter_platforms *platforms,
                                            osfilter_platform_set set, char *out, size_t capacity);

/* ---- Images ---------------------------------------------------------------------------------- */

/* An osfilter_images says what images are built for, by their names exactly as pods spell them.
 * The host fetches and the library matches. Pass a set in the options, even an empty one; the pod
 * or reply then lists the images that it lacked. Fetch those, put them in the set, and ask again.
 * An image that is missing, unreadable or skipped rejects no node.
 * Threads and failure are as for node sets. Pods and replies do not refer to the set. */

/* Makes an empty set. Release *out with osfilter_images_free(), which ignores NULL. */
osfilter_status osfilter_images_new(osfilter_images **out, osfilter_error *error);
void osfilter_images_free(osfilter_images *images);

/* Adds or replaces an image, from its OCI index or Docker manifest list, or from the config of a
 * single manifest. Attestations and entries of unknown media types are left out. An entry with no
 * platform, as a nested index may be, fits every node: give what it leads to in its place.
 * Failure: a manifest is OSFILTER_ERROR_KIND, since its platform is in its config. An empty name is
 *          OSFILTER_ERROR_FIELD, and too many platforms are OSFILTER_ERROR_LIMIT. */
osfilter_status osfilter_images_put(osfilter_images *images, const char *name, size_t name_len,
                                    const char *json, size_t len, osfilter_error *error);

/* As in an index. An empty string is one that the image does not give. */
typedef struct osfilter_image_platform {
    osfilter_text os;
    osfilter_text architecture;
    osfilter_text variant;
    osfilter_text os_version;
} osfilter_image_platform;

/* `size` works as in osfilter_options. An image with no platform fits every node. */
typedef struct osfilter_image_fields {
    uint32_t size;
    uint32_t is_single_manifest; /* 1 if the platform is from a config, and not from an index */
    osfilter_text name;
    const osfilter_image_platform *platforms;
    size_t platform_count;
    /* Why it could not be read, which admission repeats in a warning. It outweighs `platforms`. */
    osfilter_text error;
    /* Why `platforms` may be out of date. They are used, and admission repeats this. */
    osfilter_text caveat;
    /* For a name with a tag and a digest: the digest of the tag's index, if that lists this manifest
     * beside another platform's. The name is then the likely mistake, so a finding that blames the
     * image gives this digest, and has no remedy. Verdicts and patches are the same without it. */
    osfilter_text index_digest;
} osfilter_image_fields;

/* osfilter_images_put() without the JSON, and the way to record a failure. */
osfilter_status osfilter_images_put_fields(osfilter_images *images,
                                           const osfilter_image_fields *fields,
                                           osfilter_error *error);

/* Fills the first `out->size` bytes of *out with what the set holds of an image.
 * Memory:  what it points to lasts until the set is next updated or freed.
 * Failure: OSFILTER_ERROR_NOT_FOUND. */
osfilter_status osfilter_images_get(const osfilter_images *images, const char *name, size_t len,
                                    osfilter_image_fields *out);

/* Finds those of a list on which an image surely runs, by what it states. An unread one has none.
 * Failure: *out is 0. OSFILTER_ERROR_NOT_FOUND. */
osfilter_status osfilter_images_fitting(const osfilter_images *images, const char *name, size_t len,
                                        const osfilter_platforms *platforms,
                                        osfilter_platform_set *out);

/* One container's or volume's image, and what was known of it when the pod was made. The strings
 * last as long as the pod, and are "" where they do not apply. */
typedef struct osfilter_image_use {
    uint32_t size;         /* set by the caller */
    uint32_t is_missing;   /* 1 if the set lacked it: fetch it, and make the pod again */
    const char *container; /* its name, or the volume's */
    const char *image;
    const char *built_for; /* in this stable form: "linux/arm64, windows/amd64 10.0.17763" */
    const char *error;     /* why it is not judged: it could not be read, or is `skipped` */
    /* Why it may or may not run on some platform, where verdicts let it pass. For the architecture
     * of a single manifest, which is sometimes false:
     *   "selection"      the pod's selector or affinity rules that architecture out
     *   "name"           the image's name or tag names another
     *   "label"          the pod selects on a label that may stand for another
     *   "nodes"          it is listed only through `nodes`. Verdicts believe this one.
     * No Node settles the first two. For a single manifest's Windows build:
     *   "runtime-class"  the pod has one, which may run another build in a virtual machine
     * And for any image:
     *   "fallback"       it has arm and not arm64, or 386 and not amd64
     *   "processor"      it is only for later processors, as arm64/v9 is */
    const char *doubt;
    const char *doubt_message; /* for people, as in "says linux/amd64, but its name says arm64" */
    uint32_t is_volume; /* 1 for an image volume, where a single manifest is data and fits all */
    uint32_t reserved;  /* 0 */
    /* Why it was not looked for, which `error` puts in words. It is never missing, and is not read.
     *   "skip-label"   the pod has the label osfilter/skip
     *   "placeholder"  a tool is yet to replace the name, as with "auto", "${IMAGE}" or "ko://app"
     *   "pull-policy"  that is `Never`, so only the node's own copy counts
     *   "skip-image"   it matches one of the options' `skipped_images` */
    const char *skipped;
} osfilter_image_use;

/* Fills the first `out->size` bytes of *out. Containers count from 0, with init containers after
 * the others, and then image volumes. One that has no image is left out, and all are if the options
 * had no `images`.
 * Failure: OSFILTER_ERROR_NOT_FOUND past the last. */
osfilter_status osfilter_pod_image(const osfilter_pod *pod, size_t index, osfilter_image_use *out);

/* Gives the index, for osfilter_pod_image(), of the image that fits the node at index `node` least:
 * the first with the wrong OS, or else the wrong architecture, or else the wrong build.
 * Failure: OSFILTER_ERROR_NOT_FOUND if there is no such node, or every image fits it. */
osfilter_status osfilter_pod_unfit_image(const osfilter_pod *pod, const osfilter_nodes *nodes,
                                         size_t node, size_t *index);

/* The same for the first image whose `doubt` is about that node's platform. */
osfilter_status osfilter_pod_doubtful_image(const osfilter_pod *pod, const osfilter_nodes *nodes,
                                            size_t node, size_t *index);

/* ---- Assessments: where a pod can run, what is wrong, and what would mend it ----------------- */

/* A pin is a selector or affinity that keeps a pod to some platforms.
 * Only the library makes the next five structs, and callers only read them. */

/* What a finding is about. Rules are static. */
typedef struct osfilter_rule {
    /* Stable, since users store it to silence the rule:
     *   "os-conflict"          the pod runs on no OS
     *   "no-platform"          its own fields, selector and affinity leave no listed platform
     *   "os-not-scheduled"     it can be scheduled on a platform that refuses it
     *   "os-unpinned"          it runs on both systems, and neither it nor its images name one
     *   "image-conflict"       it can be scheduled, or is bound, only where its images cannot run
     *   "image-not-scheduled"  it can be scheduled there too
     *   "image-doubtful"       it can be scheduled where a doubt about an image stands
     *   "stale-pin"            its images run where the context's marked pin keeps it off */
    const char *name;
    const char *summary; /* these three are for people */
    const char *cause;
    const char *advice;
    uint32_t is_error;       /* or else a warning, unless the finding says otherwise */
    uint32_t is_unplaceable; /* 1 if such a pod has nowhere to run */
} osfilter_rule;

/* Each rule, counted from 0; NULL past the last. */
const osfilter_rule *osfilter_rule_at(size_t index);

/* What to add to a pod's spec. Its strings end with a NUL too. */
typedef struct osfilter_remedy {
    /* For nodeSelector, which has none of these keys yet. An empty value is one that only the pod's
     * author can know. */
    const osfilter_label *selector;
    size_t selector_count;
    /* For the matchExpressions of each term of its required node affinity. */
    const osfilter_requirement *requirements;
    size_t requirement_count;
    osfilter_platform_set platforms; /* where it can then be scheduled */
    /* Not 0 if no one selector names just the platforms that fit, as with linux/arm64 and
     * windows/amd64. These are the ones to choose from, and `selector` is for one of them. */
    osfilter_platform_set choices;
    /* For a DaemonSet's template, a sentence on the nodes that would then run without it; or NULL. */
    const char *caution;
    uint32_t lifts_pin; /* 1 if kubernetes.io/arch is first taken out of nodeSelector */
    uint32_t reserved;  /* 0 */
} osfilter_remedy;

typedef struct osfilter_finding {
    const osfilter_rule *rule;
    uint32_t is_error;
    uint32_t is_silenced; /* by `ignored_rules` */
    /* Those on which the pod fails or may fail; for "stale-pin", those that it could have. */
    osfilter_platform_set platforms;
    const size_t *images; /* each one at fault, as an index for osfilter_pod_image() */
    size_t image_count;
    /* One sentence, with no full stop, in which "it" is the pod. It may be reworded. It is UTF-8
     * but holds the pod's own text, so escape it for where it goes. */
    const char *message;
    /* The assessment's `remedy`; or NULL if nothing that could be added would mend this. */
    const osfilter_remedy *remedy;
} osfilter_finding;

/* Whether a pod can move to the options' `destination`, and what holds it back. */
typedef struct osfilter_move {
    /* The first of these stable words that applies:
     *   "left-out"  it is meant for another OS, or is a mirror pod. The rest is then zero.
     *   "blocked"   an image is not built for the destination, or is in a doubt that Nodes settle
     *   "unknown"   an image is unread or in doubt, or none is listed
     *   "pinned"    its images run there, and `pinned_by` keeps it off
     *   "ready" */
    const char *state;
    /* What keeps it off, whatever its images; or NULL:
     *   "webhook"      the exclusions that admission has recorded
     *   "node-selector", "runtime-class", "affinity" or "namespace-selector"
     *   "node-name"    it names its hosts, and none is known to be of the destination
     *   "other-label"  the destination has Nodes, and the pod selects none of them */
    const char *pinned_by;
    /* The first key that it selects on and that is neither a platform label nor neutral; or NULL. */
    const char *other_label;
    const size_t *unfit_images; /* these two have indexes for osfilter_pod_image() */
    size_t unfit_image_count;
    const size_t *unknown_images;
    size_t unknown_image_count;
    /* 1 if the taint kubernetes.io/arch=ARCH:NoSchedule of that architecture would keep it off.
     * Never for amd64, whose nodes do not usually have it. */
    uint32_t lacks_toleration;
    uint32_t reserved; /* 0 */
} osfilter_move;

/* All that it points to lasts until it is freed, even if the pod is freed first. */
typedef struct osfilter_assessment {
    const osfilter_finding *const *findings; /* in the order of the rules */
    size_t finding_count;

    /* The list that every set here is of: the options'. After the assumed platforms come any others
     * that the pod is meant for. */
    const osfilter_platforms *platforms;
    osfilter_platform_set schedulable; /* where its selector and required affinity can be met */
    osfilter_platform_set admitted;    /* those of these whose newest kubelet allows its fields */
    osfilter_platform_set fitting;  /* those of these that no image rules out, or has a doubt on */
    osfilter_platform_set doubtful; /* those of the admitted on which a doubt stands */
    osfilter_platform_set excluded; /* those that the webhook's recorded exclusions keep it off */

    /* None of these is NULL, and each may add nothing. The last two have only a selector. */
    const osfilter_remedy *remedy; /* to advise: it mends all that can be mended */
    const osfilter_remedy *fix;    /* to write unasked, for the findings that are not silenced */
    /* To write into rendered output. It lifts nothing, and beside what `fix` would then add it has
     * an OS that no finding calls for: the one that EKS needs of a pod that affinity confines to
     * Windows, or one for a list that may lack a platform. */
    const osfilter_remedy *preventive_fix;

    /* The rest explains. Each string is a stable word or path, or NULL where it does not apply. */

    /* The field that keeps the pod off that system, as a path from the pod. Where both the kubelet
     * and the scheduler would keep it off, the kubelet's. */
    const char *linux_ruled_out_by;
    const char *windows_ruled_out_by;
    /* Why a guess was made: "host-process", "linux-field" or "default-os".
     * Or why not: "no-default", "os-stated", "node-name", "daemon-pod", "runtime-class",
     * "virtual-node", "other-selector", "windows-hint", "image", "namespace-selector", or
     * "platforms" (they leave it one OS at most). */
    const char *guess_cause;
    const char *left_alone;   /* why it is never pinned: "mirror-pod" or "virtual-node" */
    osfilter_systems guessed; /* the one assumed under `default_os`, or 0 */
    uint32_t has_skip_label;  /* 1 if it has osfilter/skip, which admission honours */

    const osfilter_move *to_destination; /* NULL unless the options have a `destination` */
} osfilter_assessment;

/* What a host knows beside the pod. It works as osfilter_options does. */
typedef struct osfilter_context {
    uint32_t size;
    /* 1 says that the kubernetes.io/arch in its nodeSelector was written for its images, as by an
     * earlier `fix`, and may be lifted. */
    uint32_t has_marked_pin;
    osfilter_text pod_path; /* goes before each field in a message, as "spec.template." does */
    const osfilter_text *ignored_rules; /* a name that is no rule's is passed over */
    size_t ignored_rule_count;
    /* Of the options' platforms, those on which such pods are seen to run, and to fail for their
     * platform. These outweigh its images and the guess, and running outweighs failing. */
    osfilter_platform_set seen_running;
    osfilter_platform_set seen_failing;
} osfilter_context;

/* Holds a pod against the platforms and the Nodes of the options that it was made with.
 * `context` may be NULL.
 * Memory:  release *out with osfilter_assessment_free(), which ignores NULL.
 * Threads: the result is immutable. */
osfilter_status osfilter_pod_assess(const osfilter_pod *pod, const osfilter_context *context,
                                    osfilter_assessment **out, osfilter_error *error);
void osfilter_assessment_free(osfilter_assessment *assessment);

/* ---- Messages: a request's bytes in, the response's bytes out -------------------------------- */

/* A response to send with HTTP status 200, and what a host needs for its logs and metrics.
 * Memory:  release it with osfilter_reply_free(). It refers to neither the request nor the nodes.
 * Threads: immutable. */
typedef struct osfilter_reply osfilter_reply;

enum {
    /* Judge, count and warn, but keep every node, patch nothing and deny nothing. */
    OSFILTER_DRY_RUN = 1,
    /* Admission only: deny a pod that runs on no OS, which otherwise gets a warning. */
    OSFILTER_DENY_CONFLICTS = 2,
    /* Admission only: if images are missing, list them and stop. That reply has an empty
     * body, and costs about half of a whole one. Ask again without this flag. */
    OSFILTER_STOP_FOR_IMAGES = 4
};

/* Answers kube-scheduler's ExtenderArgs with an ExtenderFilterResult in the same form. Whole Node
 * objects are judged as sent. Names are looked up in `nodes`, which is NULL until it is loaded.
 *
 * A name that the set lacks is judged as a node of unknown OS whose labels the scheduler has
 * checked; see osfilter_reply_unknown_nodes(). The response has an `Error`, so that the pod is soon
 * tried again, if that leaves no node, or if `nodes` is NULL and some OS would refuse the pod.
 * Failure: only for a bad argument, or memory. An unreadable request gets an `Error` too. */
osfilter_status osfilter_extender_filter(const char *request, size_t len,
                                         const osfilter_nodes *nodes,
                                         const osfilter_options *options, uint32_t flags,
                                         osfilter_reply **out, osfilter_error *error);

/* Answers ExtenderPreemptionArgs, in either form, with the candidates that the pod fits. Names are
 * judged as above.
 * Failure: this response has no `Error`, so a request that cannot be judged fails the call, with
 *          OSFILTER_ERROR_NO_NODES where `nodes` was needed. Answer with status 400. */
osfilter_status osfilter_extender_preempt(const char *request, size_t len,
                                          const osfilter_nodes *nodes,
                                          const osfilter_options *options, uint32_t flags,
                                          osfilter_reply **out, osfilter_error *error);

/* Answers an admission.k8s.io/v1 AdmissionReview. A new Pod or a changed DaemonSet template gets a
 * patch with the OS selector and the NotIn requirements that it needs, and a warning for what those
 * do not mend. An object that cannot be read is allowed, with a warning. With one platform listed,
 * images are neither judged nor listed, unless `tolerated_architectures` needs them.
 * A template with terms of its own gets a selector in their place, where one architecture is left.
 * Nothing new is added to what Terraform's provider manages, or could then not be read again.
 * A Pod with scheduling gates gets no guess and no new affinity until the UPDATE that lifts the
 * last one, and any Pod UPDATE gets back what it drops of ours. None of those is denied.
 * Failure: the request is no AdmissionReview. Answer with status 400. */
osfilter_status osfilter_admission_review(const char *request, size_t len,
                                          const osfilter_options *options, uint32_t flags,
                                          osfilter_reply **out, osfilter_error *error);

/* The calls below take NULL for an empty reply. Their strings last as long as the reply. */

/* The response, which is JSON. `len` may be NULL. */
const char *osfilter_reply_body(const osfilter_reply *reply, size_t *len);

/* How many of the request's nodes were given this verdict. */
size_t osfilter_reply_count(const osfilter_reply *reply, osfilter_verdict verdict);

/* How many names the node set lacks, where that could change the answer. The reply can be sent as
 * it is; but a host that is watching nodes may release its lock, wait a moment and ask again. */
size_t osfilter_reply_unknown_nodes(const osfilter_reply *reply);

/* What came of the request and why, as stable words that suit a metric's labels. Static.
 * A dry run reports what would have come of it.
 *
 *   call       outcome       cause
 *   extender   "judged"      ""
 *              "error"       "unreadable", "no-nodes" or "unknown-nodes"
 *   admission  "patched"     "os-field", "os-label", "sysctls", "pod-resources", "affinity",
 *                            "runtime-class", "image", "toleration", or "restored" (what an
 *                            update dropped)
 *              "guessed"     the assessment's guess_cause
 *              "unpinned"    the same, or "gated": the pod runs on both, and no guess was made
 *              "unchanged"   "pinned" (already confined to one OS) or "same-template"
 *              "conflict"    "warned" or "denied"; or "image" or "no-platform", never denied
 *              "skipped"     "other-request", "mirror-pod", "virtual-node" or "skip-label";
 *                            or "terraform" or "too-large": the warning says what to add
 *              "unreadable"  ""
 *              "stopped"     "missing-images" */
const char *osfilter_reply_outcome(const osfilter_reply *reply);
const char *osfilter_reply_cause(const osfilter_reply *reply);

/* For a log: the object's "namespace/name", and the response's error, warning or denial, or "".
 * Both are UTF-8 but hold the sender's text, so escape them for where they go. */
const char *osfilter_reply_subject(const osfilter_reply *reply);
const char *osfilter_reply_message(const osfilter_reply *reply);

/* How many distinct images the answer needed and found in the set. */
size_t osfilter_reply_known_images(const osfilter_reply *reply);

/* The images that the answer lacks, each once and counted from 0; NULL past the last. As with
 * unknown nodes, the reply can be sent as it is. `len` may be NULL. */
const char *osfilter_reply_missing_image(const osfilter_reply *reply, size_t index, size_t *len);

/* Where to find the logins that the kubelet would use for those images: the names in
 * imagePullSecrets, listed in the same way, and their namespace. A template that names no Secret
 * gives its service account, since its pods will get that account's Secrets; otherwise that is "".
 * All are the sender's text, and are given only where an image is missing. */
const char *osfilter_reply_pull_secret(const osfilter_reply *reply, size_t index, size_t *len);
const char *osfilter_reply_namespace(const osfilter_reply *reply);
const char *osfilter_reply_service_account(const osfilter_reply *reply);

void osfilter_reply_free(osfilter_reply *reply);

#ifdef __cplusplus
}
#endif

#endif
