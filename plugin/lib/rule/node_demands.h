/* All that a pod's author asks of a Node: its whole selector and required affinity, without what we
 * added, and the taints that it tolerates. It borrows every string. */
#ifndef LIB_RULE_NODE_DEMANDS_H
#define LIB_RULE_NODE_DEMANDS_H

#include "lib/rule/selection.h"
#include "lib/rule/toleration.h"

enum demand_target {
    ON_LABEL,
    ON_FIELD,
    ON_NOTHING, /* it is not the author's, so every Node meets it */
};

struct demand {
    enum demand_target target;
    struct text key;
    uint32_t key_word;              /* the node set's number for it, once that is looked up */
    struct requirement requirement; /* MATCH_INVALID if no Node meets it */
};

enum demand_list {
    OWN_SELECTOR,
    NAMESPACE_SELECTOR,
    REQUIRED_TERMS, /* term after term, without the empty ones */
    DEMAND_LISTS,
};

/* Nothing is added unless `are_wanted`, which is cleared at MAX_NODE_DEMANDS. */
struct node_demands {
    bool are_wanted;
    bool needs_term;
    struct text node_name;
    struct buffer lists[DEMAND_LISTS]; /* struct demand */
    struct buffer values;              /* struct symbol */
    struct buffer tolerations;         /* struct toleration */
    size_t first_unclaimed_value;
    size_t count;
};

/* An absent value takes back an earlier one. */
void node_demands_select(struct node_demands *demands, enum demand_list list, struct text key,
                         struct text value);

/* A requirement takes the values that were added since the last one. */
void node_demands_add_value(struct node_demands *demands, struct symbol value);
void node_demands_require(struct node_demands *demands, enum demand_target target, struct text key,
                          enum match match);
void node_demands_end_term(struct node_demands *demands);

void node_demands_tolerate(struct node_demands *demands, struct toleration toleration);

bool node_demands_failed(const struct node_demands *demands);
void node_demands_release(struct node_demands *demands);

/* Whether its selector, or each of its terms, lists hosts by name. No new Node can then be chosen. */
bool node_demands_name_hosts(const struct node_demands *demands);

/* Whether the taint keeps the pod off its Node. */
bool taint_repels(const struct node_demands *demands, struct text key, struct text value,
                  struct text effect);

#endif
