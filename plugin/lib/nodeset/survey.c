#include "lib/nodeset/survey.h"

#include "lib/nodeset/node_set.h"
#include "lib/rule/refusal.h"

/* ---- One Node, as the scheduler's NodeAffinity, NodeName and TaintToleration see it ---------- */

static bool demand_holds(const struct node_demands *demands, const struct demand *demand,
                         const osfilter_nodes *nodes, const struct node *node)
{
    struct symbol value = { 0 };
    if (demand->target == ON_NOTHING)
        return true;
    if (demand->requirement.match == MATCH_INVALID)
        return false;
    if (demand->target == ON_FIELD) {
        value = symbol_of(text_is(demand->key, "metadata.name") ? node_name(node) : text_of(""));
    } else {
        const word_id word = node_label(node->details, demand->key_word);
        value = word == NO_WORD ? value : *word_symbol(&nodes->words, word);
    }
    return requirement_holds(&demands->values, &demand->requirement, &value);
}

/* A selector is one term, which may be empty and has no end. */
static bool list_holds(const struct node_demands *demands, enum demand_list list,
                       const osfilter_nodes *nodes, const struct node *node)
{
    const struct demand *all = BUFFER_ITEMS(&demands->lists[list], struct demand);
    bool term_holds = true;
    for (size_t i = 0; i < BUFFER_COUNT(&demands->lists[list], struct demand); i++) {
        term_holds = term_holds && demand_holds(demands, &all[i], nodes, node);
        if (all[i].requirement.ends_term && term_holds)
            return true;
        term_holds |= all[i].requirement.ends_term;
    }
    return term_holds && list != REQUIRED_TERMS;
}

static bool is_selected(const struct node_demands *demands, const osfilter_nodes *nodes,
                        const struct node *node)
{
    return (demands->node_name.len == 0 || text_equal(demands->node_name, node_name(node))) &&
           list_holds(demands, OWN_SELECTOR, nodes, node) &&
           (!demands->needs_term || list_holds(demands, REQUIRED_TERMS, nodes, node));
}

/* For one that is selected. */
static bool is_open(const struct node_demands *demands, const osfilter_nodes *nodes,
                    const struct node *node)
{
    for (size_t i = 0; i < node->details->taint_count; i++) {
        const word_id *taint = node_taint(node->details, i);
        if (taint_repels(demands, symbol_text(word_symbol(&nodes->words, taint[TAINT_KEY])),
                         symbol_text(word_symbol(&nodes->words, taint[TAINT_VALUE])),
                         symbol_text(word_symbol(&nodes->words, taint[TAINT_EFFECT]))))
            return false;
    }
    return !node->details->is_cordoned && list_holds(demands, NAMESPACE_SELECTOR, nodes, node);
}

/* ---- One platform ---------------------------------------------------------------------------- */

/* What a Node would show, if the pod selects it. The systems are bits of this too, for a Node that
 * would settle a doubt if it were open. */
enum {
    IMAGES_MAY_RUN = 4,
    IMAGES_FAIL = 8,
};

static bool images_fail(const osfilter_pod *pod, const struct platform *node,
                        enum leniency leniency)
{
    return misfit_covers(pod_images_misfit(&pod->images, node->os.code, node->version, leniency),
                         node);
}

/* A Node that lacks a label would pass our exclusions, but not the selector that stands for them. */
static bool would_settle_doubt(const osfilter_pod *pod, const struct platform *node)
{
    return pod->images.has_doubt && node->os_class != OS_CLASSES &&
           symbol_equal(&node->labels[LABEL_ARCH], &node->arch) &&
           (node->system == OSFILTER_LINUX || node->version) &&
           selection_matches(&pod->selection, node) && !images_fail(pod, node, SURELY);
}

static unsigned what_it_would_show(const osfilter_pod *pod, const struct platform_list *list,
                                   const struct platform *node)
{
    if (node->system && refusing_field(pod, node->system))
        return 0;
    if (images_fail(pod, node, POSSIBLY))
        return IMAGES_FAIL;
    return IMAGES_MAY_RUN |
           (platform_list_find(list, node) && would_settle_doubt(pod, node) ? node->system : 0);
}

/* ---- All of them ----------------------------------------------------------------------------- */

static void look_up_keys(struct node_demands *demands, const osfilter_nodes *nodes)
{
    for (size_t list = 0; list < DEMAND_LISTS; list++) {
        struct demand *all = BUFFER_ITEMS(&demands->lists[list], struct demand);
        for (size_t i = 0; i < BUFFER_COUNT(&demands->lists[list], struct demand); i++)
            all[i].key_word = word_find(&nodes->words, all[i].key);
    }
}

/* It ends once no Node can show more, which for most pods is among the first few. */
static struct node_survey survey_nodes(const osfilter_pod *pod, const struct node_demands *demands,
                                       const osfilter_nodes *nodes)
{
    const struct platform_list list = pod_platform_list(pod);
    struct node_survey survey = { 0 };
    uint8_t shown_by[OVERFLOW_ID];
    unsigned unseen = 0;
    for (size_t id = 0; id < platform_table_count(&nodes->platforms); id++) {
        const struct platform_entry *entry = platform_table_at(&nodes->platforms, id);
        const unsigned shows =
            entry->users > 0 ? what_it_would_show(pod, &list, &entry->platform) : 0;
        survey.present |= entry->users > 0 ? platform_list_find(&list, &entry->platform) : 0;
        unseen |= shows;
        if (id < OVERFLOW_ID)
            shown_by[id] = (uint8_t)shows;
    }

    for (size_t i = 0; unseen && i < node_set_count(nodes); i++) {
        const struct node *node = node_set_at(nodes, i);
        const struct platform *platform = node_set_platform(nodes, i);
        const unsigned shows =
            unseen & (node->platform < OVERFLOW_ID ? shown_by[node->platform]
                                                   : what_it_would_show(pod, &list, platform));
        if (!shows || !is_selected(demands, nodes, node))
            continue;
        if (shows & IMAGES_FAIL) {
            survey.selected_unfit |= platform_list_find(&list, platform);
            continue;
        }
        survey.selected_unfit = 0;
        if (shows & BOTH_SYSTEMS && is_open(demands, nodes, node))
            survey.surely_open |= platform->system;
        unseen &= BOTH_SYSTEMS & ~survey.surely_open;
    }
    return survey;
}

static struct named_node find_named_node(const osfilter_pod *pod, struct text name,
                                         const osfilter_nodes *nodes)
{
    size_t index;
    if (name.len == 0 || !node_set_find(nodes, name, &index))
        return (struct named_node){ 0 };
    const struct platform_list list = pod_platform_list(pod);
    const struct platform *node = node_set_platform(nodes, index);
    struct named_node named = { symbol_of(name), node->os, node->arch, node->version,
                                platform_list_find(&list, node) };
    const struct pod_images *images = &pod->images;
    for (size_t i = 0; i < pod_images_count(images); i++) {
        const struct misfit misfit =
            image_misfit(images, pod_images_at(images, i), node->os.code, node->version, POSSIBLY);
        if (misfit_covers(misfit, node))
            named.unfit_images |= UINT64_C(1) << i;
    }
    return named;
}

static void survey_destination(osfilter_pod *pod, const struct node_demands *demands,
                               const osfilter_nodes *nodes)
{
    const struct platform *last = NULL;
    bool is_there = false;
    for (size_t i = 0; pod->survey.at_destination != SELECTS_SOME_NODE && i < node_set_count(nodes);
         i++) {
        const struct platform *platform = node_set_platform(nodes, i);
        is_there = platform == last ? is_there : platform_list_find(pod->destination, platform);
        last = platform;
        if (!is_there)
            continue;
        const struct node *node = node_set_at(nodes, i);
        if (is_selected(demands, nodes, node))
            pod->survey.at_destination = list_holds(demands, NAMESPACE_SELECTOR, nodes, node)
                                             ? SELECTS_SOME_NODE
                                             : NAMESPACE_SELECTS_NO_NODE;
        else if (pod->survey.at_destination == NOT_SEEN)
            pod->survey.at_destination = SELECTS_NO_NODE;
    }
}

bool pod_builder_finish_among_nodes(struct pod_builder *b)
{
    const bool is_finished = pod_builder_finish(b);
    if (is_finished && b->options->nodes && b->demands.are_wanted &&
        pod_images_matter(&b->pod->images)) {
        look_up_keys(&b->demands, b->options->nodes);
        b->pod->survey = survey_nodes(b->pod, &b->demands, b->options->nodes);
        b->pod->survey.named = find_named_node(b->pod, b->demands.node_name, b->options->nodes);
        if (b->pod->destination &&
            (b->pod->names_its_hosts || symbol_is_set(&b->pod->selection.other_label) ||
             b->demands.lists[NAMESPACE_SELECTOR].len > 0))
            survey_destination(b->pod, &b->demands, b->options->nodes);
    }
    node_demands_release(&b->demands);
    return is_finished;
}
