#include "cli/pods/status.h"

enum {
    MAX_QUOTE = 1024
};

/* The kubelet's status.reason, from pkg/kubelet/lifecycle. `words` must be in the message: a Linux
 * kubelet gives the last reason when its feature gate is off. SysctlForbidden and NodeAffinity have
 * many causes, so only the rule can tell whether the platform is one. */
static const struct platform_error kubelet_errors[] = {
    { "", "PodOSNotSupported", "its kubelet refused it for spec.os.name" },
    { "", "PodOSSelectorNodeLabelDoesNotMatch", "its kubelet refused it for the pod's OS label" },
    { "not supported on", "PodLevelResourcesNotSupported",
      "its kubelet refused it for spec.resources" },
};

#define NO_VARIANT "ImagePlatformMismatch", "its image is not built for its node's platform"
#define WRONG_OS "ImageOSMismatch", "its image is built for another OS"
#define WRONG_BUILD "ImageBuildMismatch", "its image is built for another Windows version"

static const struct platform_error runtime_errors[] = {
    { "no match for platform in manifest", NO_VARIANT },                /* containerd */
    { "no image found in image index for architecture", NO_VARIANT },   /* CRI-O */
    { "no image found in manifest list for architecture", NO_VARIANT }, /* CRI-O */
    { "no matching manifest for", NO_VARIANT },                         /* Docker */
    { "cannot be used on this platform", WRONG_OS },                    /* Docker */
    { "-based image is incompatible with a", WRONG_BUILD },             /* Docker */
    { "operating system does not match the host", WRONG_BUILD },        /* Windows */
    { "exec format error", "ExecFormatError",
      "its image is likely built for another architecture, though a script with no #! line fails "
      "in the same way",
      .is_only_likely = true },
};

/* In rising order of what a report says about the platform. */
enum relevance {
    NO_TROUBLE,
    STILL_STARTING,
    OTHER_TROUBLE,
    START_ERROR,
    LIKELY_PLATFORM_ERROR,
    PLATFORM_ERROR,
};

struct trouble {
    enum relevance relevance;
    const char *reporter;
    struct text container;
    struct text reason;
    struct text message;
    const struct platform_error *platform_error;
};

struct status_reader {
    struct source *source;
    struct trouble worst;
    size_t containers, containers_running;
    bool has_start_error;
};

static void note(struct status_reader *r, struct trouble trouble)
{
    if (trouble.platform_error)
        trouble.relevance =
            trouble.platform_error->is_only_likely ? LIKELY_PLATFORM_ERROR : PLATFORM_ERROR;
    if (trouble.relevance > r->worst.relevance)
        r->worst = trouble;
}

static bool is_start_error(struct text reason)
{
    static const char *const reasons[] = {
        "ErrImagePull",      "ImagePullBackOff", "ImageInspectError",  "CreateContainerError",
        "RunContainerError", "StartError",       "ContainerCannotRun",
    };

    for (size_t i = 0; i < COUNT_OF(reasons); i++)
        if (text_is(reason, reasons[i]))
            return true;
    return false;
}

/* The message of a container that did start is its own log, and that of an image builder may hold
 * any of these words. But the kernel's refusal to run the command is found only there. */
static const struct platform_error *find_runtime_error(struct text message, bool is_log)
{
    for (size_t i = 0; i < COUNT_OF(runtime_errors); i++)
        if ((!is_log || runtime_errors[i].is_only_likely) &&
            text_contains_any_case(message, runtime_errors[i].words))
            return &runtime_errors[i];
    return NULL;
}

static void read_state(struct status_reader *r, struct text container, struct span state,
                       bool has_ended)
{
    if (!state.data)
        return;
    struct trouble trouble = {
        OTHER_TROUBLE,
        "the kubelet",
        container,
        span_member_string(r->source, state, "reason"),
        span_member_string(r->source, state, "message"),
    };
    if (text_is(trouble.reason, "Completed"))
        return;
    if (is_start_error(trouble.reason)) {
        trouble.relevance = START_ERROR;
        r->has_start_error = true;
    } else if (text_is(trouble.reason, "ContainerCreating") ||
               text_is(trouble.reason, "PodInitializing")) {
        trouble.relevance = STILL_STARTING;
    }
    trouble.platform_error =
        find_runtime_error(trouble.message, has_ended && trouble.relevance != START_ERROR);
    note(r, trouble);
}

/* Returns whether it runs, or has run to its end. Its earlier failures are then past. */
static bool read_container(struct status_reader *r, struct span container)
{
    struct span name = { 0 }, state = { 0 }, last = { 0 };
    struct span running = { 0 }, waiting = { 0 }, ended = { 0 };
    span_pick(
        r->source, container,
        (struct pick[]){ { "name", &name }, { "state", &state }, { "lastState", &last }, { 0 } });
    span_pick(
        r->source, state,
        (struct pick[]){
            { "running", &running }, { "waiting", &waiting }, { "terminated", &ended }, { 0 } });
    if (running.data || text_is(span_member_string(r->source, ended, "reason"), "Completed"))
        return true;

    struct text container_name = span_string(r->source, name);
    read_state(r, container_name, waiting, false);
    read_state(r, container_name, ended, true);
    read_state(r, container_name, span_member(r->source, last, "terminated"), true);
    return false;
}

static void read_containers(struct status_reader *r, struct span list)
{
    struct scanner s;
    struct span container;
    for (span_elements(&s, r->source, list); span_next_element(&s, &container);) {
        r->containers++;
        r->containers_running += read_container(r, container);
    }
}

static void read_conditions(struct status_reader *r, struct span list)
{
    struct scanner s;
    struct span condition;
    for (span_elements(&s, r->source, list); span_next_element(&s, &condition);)
        if (text_is(span_member_string(r->source, condition, "type"), "PodScheduled") &&
            text_is(span_member_string(r->source, condition, "status"), "False"))
            note(r, (struct trouble){
                        OTHER_TROUBLE,
                        "the scheduler",
                        .reason = span_member_string(r->source, condition, "reason"),
                        .message = span_member_string(r->source, condition, "message"),
                    });
}

static void read_rejection(struct status_reader *r, struct text reason, struct text message)
{
    if (reason.len == 0 && message.len == 0)
        return;
    struct trouble trouble = { OTHER_TROUBLE, "the kubelet", .reason = reason, .message = message };
    for (size_t i = 0; i < COUNT_OF(kubelet_errors); i++) {
        const struct platform_error *error = &kubelet_errors[i];
        if (text_is(reason, error->reason) &&
            (!error->words[0] || text_contains_any_case(message, error->words)))
            trouble.platform_error = error;
    }
    note(r, trouble);
}

static void put_quote(struct buffer *out, const struct trouble *trouble)
{
    struct text message = text_clip(trouble->message, MAX_QUOTE);
    const char *rest = message.len < trouble->message.len ? "..." : "";
    while (message.len > 0 && message.data[message.len - 1] == '\n')
        message.len--;

    buffer_printf(out, "%s says", trouble->reporter);
    if (trouble->container.len > 0)
        buffer_printf(out, " of container %.*s", TEXT_ARGS(trouble->container));
    if (trouble->reason.len > 0)
        buffer_printf(out, ": %.*s", TEXT_ARGS(trouble->reason));
    if (message.len > 0)
        buffer_printf(out, ": %.*s%s", TEXT_ARGS(message), rest);
}

struct pod_status read_pod_status(struct source *source, struct span status)
{
    struct span phase = { 0 }, reason = { 0 }, message = { 0 };
    struct span conditions = { 0 }, containers = { 0 }, init_containers = { 0 };
    span_pick(source, status,
              (struct pick[]){ { "phase", &phase },
                               { "reason", &reason },
                               { "message", &message },
                               { "conditions", &conditions },
                               { "containerStatuses", &containers },
                               { "initContainerStatuses", &init_containers },
                               { 0 } });
    struct text phase_name = span_string(source, phase);
    if (text_is(phase_name, "Succeeded"))
        return (struct pod_status){ .has_succeeded = true, .runs = true };

    struct status_reader r = { source };
    read_rejection(&r, span_string(source, reason), span_string(source, message));
    read_containers(&r, init_containers);
    read_containers(&r, containers);
    if (r.containers == 0)
        read_conditions(&r, conditions);

    struct pod_status result = {
        .runs = text_is(phase_name, "Running") && r.containers_running == r.containers,
        .has_start_error = r.has_start_error,
        .platform_error = r.worst.platform_error,
    };
    if (r.worst.relevance > NO_TROUBLE)
        put_quote(&result.quote, &r.worst);
    return result;
}
