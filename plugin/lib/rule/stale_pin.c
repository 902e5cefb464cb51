#include "lib/rule/stale_pin.h"

struct lifted_pod lift_pin(const osfilter_pod *pod, const struct assessment *pinned)
{
    struct lifted_pod lifted = { *pod };
    struct selection *selection = &lifted.pod.selection;
    selection->selected_labels &= ~(1U << LABEL_ARCH);
    selection->own_labels &= ~(1U << LABEL_ARCH);
    selection->selector[LABEL_ARCH] = (struct symbol){ 0 };
    /* The Nodes were surveyed for the pod with its pin, so they settle nothing without it. */
    lifted.pod.survey = (struct node_survey){ 0 };
    lifted.assessment =
        assess(&lifted.pod, (struct evidence){ pinned->seen.running, pinned->seen.failing });
    return lifted;
}

static osfilter_platform_set platforms_known_to_run(const struct lifted_pod *lifted)
{
    const struct assessment *a = &lifted->assessment;
    return a->table.sets[SURE] & platforms_proven(&lifted->pod.images, &a->list);
}

osfilter_platform_set platforms_withheld(const osfilter_pod *pod, const struct assessment *pinned)
{
    if (!pinned->seen.has_marked_pin || pinned->list.kind == LIST_ASSUMED ||
        !is_ours_to_place(pod, pinned))
        return 0;
    /* A DaemonSet needs its class's selector in its own template. */
    if (pod->lacks_runtime_class || pod->has_class_architecture)
        return 0;
    const struct lifted_pod lifted = lift_pin(pod, pinned);
    const struct assessment *a = &lifted.assessment;
    if (fit_table_only(a->table, FITTING) || needs_choice(&lifted.pod, a))
        return 0;
    return platforms_known_to_run(&lifted) & a->left & ~pinned->table.sets[SCHEDULABLE];
}

bool is_safe_to_lift(const struct lifted_pod *lifted, const struct assessment *pinned,
                     osfilter_platform_set reached)
{
    const osfilter_platform_set before = pinned->table.sets[SCHEDULABLE];
    /* The pin may be all that keeps it to one OS. */
    if (platform_list_systems(&pinned->list, reached) == BOTH_SYSTEMS &&
        platform_list_systems(&pinned->list, before) != BOTH_SYSTEMS)
        return false;
    return !(reached & ~before & ~platforms_known_to_run(lifted));
}
