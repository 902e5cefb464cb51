/* What there is to say of a workload, once all the input has been read. */
#ifndef CLI_INVENTORY_FINDINGS_H
#define CLI_INVENTORY_FINDINGS_H

#include "cli/inventory/inventory.h"
#include "common/systems.h"

#define CUSTOM_KIND_OBSTACLE                                                                   \
    "it is a custom resource, whose schema or operator may refuse a nodeSelector; add one by " \
    "hand if it takes one, or else let the webhook pin its pods"

struct finding {
    const osfilter_rule *rule; /* NO_RULE for a note */
    bool is_error;
    struct text message;
    struct selector_lines lines; /* what to add, with a blank where only the user can know */
    bool has_lines_below;        /* the next finding's lines mend this one too */
    const osfilter_finding
        *found;      /* for its platforms and images; NULL unless it is the library's */
    bool is_caution; /* a note on what was written, which no output leaves out */
};

/* Gives each finding that is not silenced, and then each note. */
void visit_findings(const struct inventory *inventory, const struct workload *workload,
                    void (*visit)(const struct finding *, void *), void *context);

/* Whether any of the library's findings is reported. */
bool has_placement_finding(const struct workload *workload);

/* Whether an error that lines would mend is silenced. */
bool is_silenced(const struct workload *workload);

/* What `--fix` and `pin` change in its nodeSelector, which may be nothing. */
struct selector selector_to_fix(const struct workload *workload);
struct selector selector_to_pin(const struct workload *workload);

/* The systems that these of its assessment's platforms have. */
static inline osfilter_systems systems_among(const struct inventory *inventory,
                                             const struct workload *workload,
                                             osfilter_platform_set set)
{
    return systems_of(inventory->lib, workload->placement.assessment->platforms, set);
}

#endif
