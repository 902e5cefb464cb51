#include "lib/rule/node_demands.h"

#include "common/bounds.h"

/* Each may be tried on every Node. */
static void add_item(struct node_demands *demands, struct buffer *list, const void *item,
                     size_t size)
{
    demands->are_wanted = demands->are_wanted && demands->count++ < MAX_NODE_DEMANDS &&
                          buffer_append(list, item, size);
}

void node_demands_add_value(struct node_demands *demands, struct symbol value)
{
    add_item(demands, &demands->values, &value, sizeof value);
}

static struct requirement claim_values(struct node_demands *demands, enum match match)
{
    const size_t first = demands->first_unclaimed_value;
    demands->first_unclaimed_value = BUFFER_COUNT(&demands->values, struct symbol);
    return (struct requirement){ .match = match,
                                 .first_value = first,
                                 .value_count = demands->first_unclaimed_value - first };
}

void node_demands_select(struct node_demands *demands, enum demand_list list, struct text key,
                         struct text value)
{
    if (!demands->are_wanted) /* saves time */
        return;
    struct demand *earlier = BUFFER_ITEMS(&demands->lists[list], struct demand);
    for (size_t i = 0; i < BUFFER_COUNT(&demands->lists[list], struct demand); i++)
        if (text_equal(earlier[i].key, key))
            earlier[i].target = ON_NOTHING;
    if (!value.data)
        return;
    node_demands_add_value(demands, symbol_of(value));
    const struct demand demand = { ON_LABEL, key, .requirement = claim_values(demands, MATCH_IN) };
    add_item(demands, &demands->lists[list], &demand, sizeof demand);
}

static bool is_valid(const struct node_demands *demands, struct demand *demand)
{
    struct requirement *requirement = &demand->requirement;
    if (demand->target == ON_FIELD)
        return requirement->value_count == 1 &&
               (requirement->match == MATCH_IN || requirement->match == MATCH_NOT_IN);
    return is_label_key(demand->key) && requirement_validate(&demands->values, requirement);
}

void node_demands_require(struct node_demands *demands, enum demand_target target, struct text key,
                          enum match match)
{
    if (!demands->are_wanted) /* saves time */
        return;
    struct demand demand = { target, key, .requirement = claim_values(demands, match) };
    if (!is_valid(demands, &demand))
        demand.requirement.match = MATCH_INVALID;
    add_item(demands, &demands->lists[REQUIRED_TERMS], &demand, sizeof demand);
}

void node_demands_end_term(struct node_demands *demands)
{
    const struct buffer *terms = &demands->lists[REQUIRED_TERMS];
    struct demand *all = BUFFER_ITEMS(terms, struct demand);
    if (terms->len > 0)
        all[BUFFER_COUNT(terms, struct demand) - 1].requirement.ends_term = true;
}

void node_demands_tolerate(struct node_demands *demands, struct toleration toleration)
{
    add_item(demands, &demands->tolerations, &toleration, sizeof toleration);
}

bool node_demands_failed(const struct node_demands *demands)
{
    bool failed = demands->values.failed || demands->tolerations.failed;
    for (size_t i = 0; i < DEMAND_LISTS; i++)
        failed |= demands->lists[i].failed;
    return failed;
}

void node_demands_release(struct node_demands *demands)
{
    if (demands->count == 0) /* saves time */
        return;
    for (size_t i = 0; i < DEMAND_LISTS; i++)
        buffer_free(&demands->lists[i]);
    buffer_free(&demands->values);
    buffer_free(&demands->tolerations);
}

static bool names_hosts(const struct demand *demand)
{
    return demand->target != ON_NOTHING && demand->requirement.match == MATCH_IN &&
           (demand->target == ON_FIELD || text_is(demand->key, "kubernetes.io/hostname"));
}

bool node_demands_name_hosts(const struct node_demands *demands)
{
    const struct buffer *own = &demands->lists[OWN_SELECTOR],
                        *terms = &demands->lists[REQUIRED_TERMS];
    for (size_t i = 0; i < BUFFER_COUNT(own, struct demand); i++)
        if (names_hosts(&BUFFER_ITEMS(own, struct demand)[i]))
            return true;
    bool term_does = false;
    for (size_t i = 0; i < BUFFER_COUNT(terms, struct demand); i++) {
        const struct demand *demand = &BUFFER_ITEMS(terms, struct demand)[i];
        term_does |= names_hosts(demand);
        if (demand->requirement.ends_term && !term_does)
            return false;
        term_does &= !demand->requirement.ends_term;
    }
    return terms->len > 0;
}

bool taint_repels(const struct node_demands *demands, struct text key, struct text value,
                  struct text effect)
{
    const struct toleration *all = BUFFER_ITEMS(&demands->tolerations, struct toleration);
    for (size_t i = 0; i < BUFFER_COUNT(&demands->tolerations, struct toleration); i++)
        if (tolerates(&all[i], key, value, effect))
            return false;
    return text_is(effect, "NoSchedule") || text_is(effect, "NoExecute");
}
