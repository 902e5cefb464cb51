/* This follows PodRequests() of k8s.io/component-helpers, and ./dev upstream compares the two. */
#include "cli/input/requests.h"

enum {
    CPU,
    MEMORY,
    RESOURCES,
    UNSET = -1
};

/* In thousandths. To ask for nothing differs from asking for 0, where a default applies. */
struct amounts {
    int64_t of[RESOURCES];
};

static const struct amounts nothing = { { UNSET, UNSET } };

static struct amounts read_amounts(struct source *source, struct span list)
{
    struct span values[RESOURCES];
    span_pick(source, list, PICKS({ "cpu", &values[CPU] }, { "memory", &values[MEMORY] }));
    struct amounts amounts;
    for (size_t i = 0; i < RESOURCES; i++)
        amounts.of[i] = values[i].data ? span_quantity(source, values[i]) : UNSET;
    return amounts;
}

static struct amounts or_else(struct amounts a, struct amounts b)
{
    for (size_t i = 0; i < RESOURCES; i++)
        a.of[i] = a.of[i] == UNSET ? b.of[i] : a.of[i];
    return a;
}

static struct amounts larger_of(struct amounts a, struct amounts b)
{
    for (size_t i = 0; i < RESOURCES; i++)
        a.of[i] = a.of[i] > b.of[i] ? a.of[i] : b.of[i];
    return a;
}

static struct amounts sum_of(struct amounts a, struct amounts b)
{
    for (size_t i = 0; i < RESOURCES; i++)
        if (b.of[i] != UNSET)
            a.of[i] = a.of[i] == UNSET ? b.of[i] : saturating_add(a.of[i], b.of[i]);
    return a;
}

/* ---- A container that is being resized ------------------------------------------------------- */

/* A kubelet lists statuses by name. The search is bounded, as a pod may have absurdly many. */
enum {
    MOST_STATUSES = 64
};

struct statuses {
    struct container_status {
        struct text name;
        struct amounts held;
    } items[MOST_STATUSES];
    size_t count;
    bool is_resize_infeasible;
};

static void read_statuses(struct source *source, struct span list, struct statuses *out)
{
    struct scanner s;
    struct span status, name, resources, requests, allocated;
    for (span_elements(&s, source, list);
         out->count < MOST_STATUSES && span_next_element(&s, &status);) {
        span_pick(source, status,
                  PICKS({ "name", &name }, { "allocatedResources", &allocated },
                        { "resources", &resources, PICKS({ "requests", &requests }) }));
        if (resources.data)
            out->items[out->count++] = (struct container_status){
                span_string(source, name),
                larger_of(read_amounts(source, requests), read_amounts(source, allocated)),
            };
    }
}

static bool is_resize_infeasible(struct source *source, struct span conditions)
{
    struct scanner s;
    struct span condition;
    if (!span_may_hold(conditions, "Infeasible"))
        return false;
    for (span_elements(&s, source, conditions); span_next_element(&s, &condition);)
        if (text_is(span_member_string(source, condition, "type"), "PodResizePending"))
            return text_is(span_member_string(source, condition, "reason"), "Infeasible");
    return false;
}

static struct amounts as_resized(const struct statuses *statuses, struct text name,
                                 struct amounts asked)
{
    for (size_t i = 0; i < statuses->count; i++)
        if (text_equal(statuses->items[i].name, name))
            return larger_of(statuses->items[i].held,
                             statuses->is_resize_infeasible ? nothing : asked);
    return asked;
}

/* ---- The pod --------------------------------------------------------------------------------- */

/* Sets whether it is a sidecar, if `is_sidecar` is given for an init container. */
static struct amounts read_container(struct source *source, struct span container,
                                     const struct statuses *statuses, bool *is_sidecar)
{
    struct span name, resources, requests, limits, restart_policy;
    span_pick(source, container,
              PICKS({ "name", &name }, { "restartPolicy", &restart_policy },
                    { "resources", &resources,
                      PICKS({ "requests", &requests }, { "limits", &limits }) }));
    struct amounts asked = read_amounts(source, requests);
    if (asked.of[CPU] == UNSET || asked.of[MEMORY] == UNSET)
        asked = or_else(asked, read_amounts(source, limits));
    if (is_sidecar && !(*is_sidecar = text_is(span_string(source, restart_policy), "Always")))
        return asked;
    return as_resized(statuses, span_string(source, name), asked);
}

/* An init container runs alone, but for the sidecars that were started before it. */
static struct amounts read_containers(struct source *source, struct span containers,
                                      struct span init_containers, const struct statuses *statuses)
{
    struct amounts running = nothing, starting = nothing;
    struct scanner s;
    struct span container;
    bool is_sidecar;
    for (span_elements(&s, source, init_containers); span_next_element(&s, &container);) {
        const struct amounts together =
            sum_of(running, read_container(source, container, statuses, &is_sidecar));
        starting = larger_of(starting, together);
        running = is_sidecar ? together : running;
    }
    for (span_elements(&s, source, containers); span_next_element(&s, &container);)
        running = sum_of(running, read_container(source, container, statuses, NULL));
    return larger_of(running, starting);
}

struct requests pod_requests(struct source *source, struct span spec, struct span status)
{
    struct span containers, init_containers, overhead, resources, requests, limits;
    struct span of_containers, of_init_containers, conditions;
    span_pick(source, spec,
              PICKS({ "containers", &containers }, { "initContainers", &init_containers },
                    { "overhead", &overhead },
                    { "resources", &resources,
                      PICKS({ "requests", &requests }, { "limits", &limits }) }));
    span_pick(source, status,
              PICKS({ "containerStatuses", &of_containers }, { "conditions", &conditions },
                    { "initContainerStatuses", &of_init_containers }));
    struct statuses statuses;
    statuses.count = 0;
    read_statuses(source, of_containers, &statuses);
    read_statuses(source, of_init_containers, &statuses);
    statuses.is_resize_infeasible = statuses.count > 0 && is_resize_infeasible(source, conditions);

    struct amounts all = read_containers(source, containers, init_containers, &statuses);
    if (resources.data)
        all = or_else(or_else(read_amounts(source, requests), all), read_amounts(source, limits));
    all = sum_of((struct amounts){ 0 },
                 overhead.data ? sum_of(all, read_amounts(source, overhead)) : all);
    return (struct requests){ all.of[CPU], all.of[MEMORY] / 1000 + (all.of[MEMORY] % 1000 != 0) };
}
