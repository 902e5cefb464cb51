#include "cli/pods/status.h"

#include <stdio.h>

#include "cli/util/timestamp.h"

enum {
    MAX_QUOTE = 1024,
    LONGEST_START_SECONDS = 60,
};

/* In rising order of what a report says about the platform. */
enum relevance {
    NO_TROUBLE,
    PAST_TROUBLE, /* of a container that runs again */
    STILL_STARTING,
    OTHER_TROUBLE,
    LAST_WORDS, /* a termination message, which says more than the back-off after it */
    OUT_OF_MEMORY,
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
    struct pod_status result;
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
        r->result.has_start_error = true;
        /* A failed pull states its cause; a back-off may repeat that, after a colon. */
        const bool states_cause = text_is(trouble.reason, "ImagePullBackOff")
                                      ? text_contains_any_case(trouble.message, ": ")
                                      : text_is(trouble.reason, "ErrImagePull");
        r->result.has_bare_start_error |= !states_cause || is_ambiguous_pull_error(trouble.message);
    } else if (text_is(trouble.reason, "ContainerCreating") ||
               text_is(trouble.reason, "PodInitializing")) {
        trouble.relevance = STILL_STARTING;
    } else if (has_ended && trouble.message.len > 0) {
        trouble.relevance = LAST_WORDS;
    }

    /* The message of a container that did start is its own output. */
    struct text line;
    trouble.platform_error = has_ended && trouble.relevance != START_ERROR
                                 ? find_logged_error(trouble.message, &line)
                                 : find_runtime_error(trouble.message);
    note(r, trouble);
}

static bool has_reason(struct source *source, struct span state, const char *reason)
{
    return text_is(span_member_string(source, state, "reason"), reason);
}

/* One that ran for a while, or until it was killed, can run where it is. */
static bool ended_at_once(struct source *source, struct span ended)
{
    struct span code = span_member(source, ended, "exitCode");
    struct text digits = span_json(code);
    time_t start, end;
    bool ran_long = parse_time(span_member_string(source, ended, "startedAt"), &start) &&
                    parse_time(span_member_string(source, ended, "finishedAt"), &end) &&
                    end - start > LONGEST_START_SECONDS;
    return !ran_long && !text_is(digits, "137") && !text_is(digits, "143");
}

static void note_crash(struct status_reader *r, struct text name, struct span ended,
                       bool is_previous)
{
    struct crashed_container crashed = { .is_previous = is_previous };
    snprintf(crashed.name, sizeof crashed.name, "%.*s", TEXT_ARGS(name));
    buffer_append(&r->result.crashed, &crashed, sizeof crashed);
    r->result.crashes_at_once |= ended_at_once(r->source, ended);
}

static bool has_just_started(struct source *source, struct span running)
{
    time_t start;
    return parse_time(span_member_string(source, running, "startedAt"), &start) &&
           time(NULL) - start <= LONGEST_START_SECONDS;
}

/* Returns whether that run ended so. */
static bool note_out_of_memory(struct status_reader *r, struct span name, struct span ended,
                               enum relevance relevance)
{
    if (!has_reason(r->source, ended, "OOMKilled"))
        return false;
    note(r, (struct trouble){ relevance, "the kubelet", span_string(r->source, name),
                              text_of("OOMKilled"),
                              text_of(relevance == PAST_TROUBLE ? "it has since restarted" : "") });
    return true;
}

/* Returns whether it runs, or has run to its end or out of memory. */
static bool read_container(struct status_reader *r, struct span container)
{
    struct source *source = r->source;
    struct span name, state, last, ready, running, waiting, ended;
    span_pick(source, container,
              (struct pick[]){ { "name", &name },
                               { "state", &state },
                               { "lastState", &last },
                               { "ready", &ready },
                               { 0 } });
    span_pick(
        source, state,
        (struct pick[]){
            { "running", &running }, { "waiting", &waiting }, { "terminated", &ended }, { 0 } });
    last = span_member(source, last, "terminated");

    /* One that crashes at each start shows as running until the kubelet looks again, and as ready
     * too if it has no probe. */
    bool may_have_crashed_again =
        has_reason(source, last, "Error") && ended_at_once(source, last) &&
        ((ready.data && !span_is_true(source, ready)) || has_just_started(source, running));
    if (has_reason(source, ended, "Completed"))
        return true;
    if (running.data && !may_have_crashed_again) {
        note_out_of_memory(r, name, last, PAST_TROUBLE);
        return true;
    }

    struct span latest = ended.data ? ended : last;
    bool is_backing_off = has_reason(source, waiting, "CrashLoopBackOff");
    bool has_stopped = !waiting.data || is_backing_off;
    if (has_stopped && note_out_of_memory(r, name, latest, OUT_OF_MEMORY))
        return true;

    struct text container_name = span_string(source, name);
    read_state(r, container_name, waiting, false);
    read_state(r, container_name, ended, true);
    read_state(r, container_name, last, true);
    if (latest.data ? has_reason(source, latest, "Error") && has_stopped : is_backing_off)
        note_crash(r, container_name, latest, !ended.data && last.data);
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
    note(r, (struct trouble){ OTHER_TROUBLE, "the kubelet", .reason = reason, .message = message,
                              .platform_error = find_kubelet_error(reason, message) });
}

static void put_quote(struct buffer *out, const struct trouble *trouble)
{
    struct text message = text_clip(trouble->message, MAX_QUOTE);
    const char *rest = message.len < trouble->message.len ? "..." : "";
    message = text_trim_end(message, "\n");

    buffer_printf(out, "%s says", trouble->reporter);
    if (trouble->container.len > 0)
        buffer_printf(out, " of container %.*s", TEXT_ARGS(trouble->container));
    if (trouble->reason.len > 0)
        buffer_printf(out, ": %.*s", TEXT_ARGS(trouble->reason));
    if (message.len > 0)
        buffer_printf(out, ": %.*s%s", TEXT_ARGS(message), rest);
}

static struct buffer read_ephemeral_containers(struct source *source, struct span list)
{
    struct status_reader r = { source };
    struct buffer quote = { 0 };
    read_containers(&r, list);
    if (r.worst.platform_error)
        put_quote(&quote, &r.worst);
    pod_status_free(&r.result);
    return quote;
}

struct pod_status read_pod_status(struct source *source, struct span status)
{
    struct span phase = { 0 }, reason = { 0 }, message = { 0 };
    struct span conditions = { 0 }, containers = { 0 }, init_containers = { 0 }, ephemeral = { 0 };
    span_pick(source, status,
              (struct pick[]){ { "phase", &phase },
                               { "reason", &reason },
                               { "message", &message },
                               { "conditions", &conditions },
                               { "containerStatuses", &containers },
                               { "initContainerStatuses", &init_containers },
                               { "ephemeralContainerStatuses", &ephemeral },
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

    r.result.has_failed = text_is(phase_name, "Failed");
    r.result.is_out_of_memory = text_is(r.worst.reason, "OOMKilled");
    r.result.runs = (text_is(phase_name, "Running") || r.result.is_out_of_memory) &&
                    r.containers_running == r.containers;
    r.result.note = read_ephemeral_containers(source, ephemeral);
    snprintf(r.result.container, sizeof r.result.container, "%.*s", TEXT_ARGS(r.worst.container));
    r.result.platform_error = r.worst.platform_error;
    if (r.worst.relevance > NO_TROUBLE)
        put_quote(&r.result.quote, &r.worst);
    /* The kubelet stopped these containers itself, as in an eviction. */
    if (r.result.has_failed && reason.data) {
        buffer_free(&r.result.crashed);
        r.result.crashes_at_once = false;
    }
    return r.result;
}

void pod_status_free(struct pod_status *status)
{
    buffer_free(&status->quote);
    buffer_free(&status->note);
    buffer_free(&status->crashed);
}
