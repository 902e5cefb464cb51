/* What there is to say of a workload, once all the input has been read. */
#ifndef CLI_INVENTORY_FINDINGS_H
#define CLI_INVENTORY_FINDINGS_H

#include "cli/inventory/inventory.h"
#include "common/systems.h"

#define CUSTOM_KIND_OBSTACLE                                                                   \
    "it is a custom resource, whose schema or operator may refuse a nodeSelector; add one by " \
    "hand if it takes one, or else let the webhook pin its pods"
#define INEFFECTIVE_KEY_OBSTACLE \
    "a key in it is mis-cased, misplaced or written twice, and may be meant to name the OS"

struct finding {
    enum rule rule; /* NO_RULE for a note */
    bool is_error;
    struct text message;
    bool needs_selector;         /* an OS selector would mend it */
    struct selector_lines lines; /* what to add, with a blank where only the user can know */
    bool has_lines_below;        /* the next finding's lines mend this one too */
};

/* Gives each finding that is not silenced, and then each note. */
void visit_findings(const struct inventory *inventory, const struct workload *workload,
                    void (*visit)(const struct finding *, void *), void *context);

/* Whether a finding that is not silenced is about which OS it is scheduled on. */
bool has_os_finding(const struct inventory *inventory, const struct workload *workload);

/* The same for any of the library's findings. */
bool has_placement_finding(const struct inventory *inventory, const struct workload *workload);

/* Whether it would be given a selector, had its finding not been silenced. */
bool is_silenced(const struct inventory *inventory, const struct workload *workload);

/* What its nodeSelector needs for the findings that are not silenced. It may have no key. */
struct selector missing_selector(const struct inventory *inventory,
                                 const struct workload *workload);

static inline osfilter_systems runs_on(const struct workload *workload)
{
    return workload->placement.admitted & workload->placement.schedulable;
}

struct totals {
    size_t workloads;
    size_t errors;
    size_t warnings;
    size_t fixed;
};

struct totals count_findings(const struct inventory *inventory);

#endif
