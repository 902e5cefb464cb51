/* Detailed sets, and which of their Nodes are open to a pod. That shows in a doubt being settled. */
#include "lib/rule/assessments.h"
#include "lib/typed.h"

#define NODE_WITH(labels, spec) \
    WHOLE_NODE("n", LABEL(OS, "linux") "," LABEL(ARCH, "amd64") "" labels, spec)
#define PLAIN_NODE NODE_WITH(",'pool':'a','size':'10','empty':''", "")
#define REPELLING NODE_WITH("", TAINTED("NoSchedule"))
#define IN_POOL(pool) MATCH("pool", "In", "'" pool "'")
#define FIELD(key, operator, values) TERMS("{'matchFields':[" MATCH(key, operator, values) "]}")

static bool is_settled(const osfilter_pod *pod)
{
    const osfilter_assessment *a = assessed(pod, NULL);
    return a->fitting && !a->doubtful;
}

/* By JSON and by fields. */
static bool has_open_node(const char *spec, osfilter_options options)
{
    const char *json = requoted(POD(USES("amd64-armv7") "%s%s"), spec[0] ? "," : "", spec);
    const osfilter_pod_fields fields = pod_fields_of(tree_of(json));
    osfilter_pod *parsed = pod_with(json, &options), *typed;
    require(osfilter_pod_from_fields(&fields, &options, &typed, NULL) == OSFILTER_OK);
    const bool is_open = is_settled(parsed);
    assert_number("typed fields", is_settled(typed), is_open);
    osfilter_pod_free(parsed);
    osfilter_pod_free(typed);
    return is_open;
}

static osfilter_options among(const osfilter_nodes *nodes)
{
    osfilter_options options = on_platforms(with_images(0), LINUXES);
    options.nodes = nodes;
    return options;
}

static const struct {
    const char *name;
    const char *spec;
    bool is_open;
    const char *node; /* NULL for PLAIN_NODE */
    const char *namespace_selector;
} rows[] = {
    { "a plain Node", "", true },
    { "a cordoned one", TOLERATES("'operator':'Exists'"), false, NODE_WITH("", CORDONED) },
    { "an uncordoned one", "", true, NODE_WITH("", "'unschedulable':false") },
    { "one that lacks a label that we would select", "", false,
      NODE("n", LABEL(OS, "linux"), "'architecture':'amd64'") },
    { "the OS label too", "", false, NODE("n", LABEL(ARCH, "amd64"), RUNS("linux")) },

    { "a selector that it meets", "'nodeSelector':{'pool':'a','size':'10'}", true },
    { "one that it half meets", "'nodeSelector':{'pool':'a','size':'1'}", false },
    { "an empty value is a value", SELECTOR("empty", ""), true },
    { "and no missing label", SELECTOR("other", ""), false },
    { "a value is not a key", SELECTOR("a", "pool"), false },
    { "the last of a key counts", "'nodeSelector':{'pool':'b','size':'10','pool':'a'}", true },
    { "and hides no other", "'nodeSelector':{'size':'1','pool':'a'}", false },
    { "a null takes one back", "'nodeSelector':{'pool':'b','pool':null}", true },
    { "on the Node too", SELECTOR("pool", "b"), true, NODE_WITH(",'pool':'a','pool':'b'", "") },
    { "a class's selector counts", CLASS("pooled"), false, NODE_WITH("", "") },
    { "so does the namespace's", "", false, NULL, "pool=b" },
    { "which it may meet", "", true, NULL, " pool = a ," },
    { "its own name", "'nodeName':'n'", true },
    { "another", "'nodeName':'m'", false },

    { "In", AFFINITY("pool", "In", "'b','a'"), true },
    { "NotIn", AFFINITY("pool", "NotIn", "'b','a'"), false },
    { "NotIn a missing label", AFFINITY("other", "NotIn", "'a'"), true },
    { "Exists", AFFINITY("other", "Exists", ""), false },
    { "DoesNotExist", AFFINITY("other", "DoesNotExist", ""), true },
    { "Gt", AFFINITY("size", "Gt", "'9'"), true },
    { "Lt", AFFINITY("size", "Lt", "'10'"), false },
    { "a term needs all", TERMS(TERM(IN_POOL("b") "," IN_POOL("a"))), false },
    { "any term will do",
      TERMS(TERM(IN_POOL("b")) ",{}," TERM(IN_POOL("a")) "," TERM(IN_POOL("c"))), true },
    { "but not an empty one", TERMS("{}," TERM(IN_POOL("b"))), false },
    { "nor one with a bad operator", AFFINITY("size", "Below", "'1'"), false,
      NODE_WITH(",'size':'-1'", "") },
    { "or a bad key", AFFINITY("a/b/c", "DoesNotExist", ""), false },
    { "or a bad prefix", AFFINITY("A.example/b", "DoesNotExist", ""), false },
    { "or bad values", AFFINITY("pool", "NotIn", ""), false },
    { "which spoils no other", TERMS(TERM(MATCH("pool", "NotIn", "")) "," TERM(IN_POOL("a"))),
      true },
    { "a field", FIELD("metadata.name", "In", "'n'"), true },
    { "that it fails", FIELD("metadata.name", "NotIn", "'n'"), false },
    { "a field takes one value", FIELD("metadata.name", "In", "'n','m'"), false },
    { "and is no label", FIELD("pool", "In", "'a'"), false },
    { "an unknown one is empty", FIELD("spec.other", "NotIn", "'n'"), true },

    { "NoSchedule", "", false, REPELLING },
    { "NoExecute", "", false, NODE_WITH("", TAINTED("NoExecute")) },
    { "PreferNoSchedule", "", true, NODE_WITH("", TAINTED("PreferNoSchedule")) },
    { "a toleration of all", TOLERATES("'operator':'Exists'"), true, REPELLING },
    { "of the key", TOLERATES("'key':'k','operator':'Exists','effect':'NoSchedule'"), true,
      REPELLING },
    { "of the value", TOLERATES("'key':'k','operator':'Equal','value':'v'"), true, REPELLING },
    { "with no operator", "'tolerations':[{'key':'a'},{'key':'k','value':'v'}]", true, REPELLING },
    { "of another key", TOLERATES("'key':'j','operator':'Exists'"), false, REPELLING },
    { "of another value", TOLERATES("'key':'k'"), false, REPELLING },
    { "of another effect", TOLERATES("'operator':'Exists','effect':'NoExecute'"), false,
      REPELLING },
    { "with an operator behind a feature gate", TOLERATES("'key':'k','operator':'Gt','value':'v'"),
      false, REPELLING },
    { "of one taint in two", TOLERATES("'key':'k'"), false,
      NODE_WITH("",
                "'taints':[{'key':'k','effect':'NoSchedule'},{'key':'j','effect':'NoSchedule'}]") },
};

START_TEST(a_node_is_open_as_the_scheduler_would_find_it)
{
    const char *node = rows[_i].node ? rows[_i].node : PLAIN_NODE;
    const osfilter_node_fields fields = node_fields_of(tree_of(requoted("%s", node)));
    osfilter_nodes *sets[] = { detailed_nodes_of(node), detailed_nodes_of("[]"),
                               detailed_nodes_of("[]") };
    require(osfilter_nodes_put(sets[1], WITH_LEN(requoted("%s", node)), NULL) == OSFILTER_OK);
    require(osfilter_nodes_put_fields(sets[2], &fields, NULL) == OSFILTER_OK);
    for (size_t i = 0; i < COUNT_OF(sets); i++) {
        osfilter_options options = with_runtime_classes(among(sets[i]));
        if (rows[_i].namespace_selector)
            options.namespace_selector = (osfilter_text){ WITH_LEN(rows[_i].namespace_selector) };
        assert_number(rows[_i].name, has_open_node(rows[_i].spec, options), rows[_i].is_open);
    }
}
END_TEST

static osfilter_status put(osfilter_nodes *nodes, const char *node, osfilter_error *error)
{
    return osfilter_nodes_put(nodes, WITH_LEN(requoted("%s", node)), error);
}

START_TEST(a_set_follows_its_nodes)
{
    osfilter_nodes *nodes = detailed_nodes_of("[" BOTH_IN_POOL "]");
    require(has_open_node(SELECTOR("pool", "a"), among(nodes)));
    require(put(nodes, LINUX_ON("amd64", "amd-a", "b", ""), NULL) == OSFILTER_OK);
    require(!has_open_node(SELECTOR("pool", "a"), among(nodes)));
    require(has_open_node(SELECTOR("pool", "b"), among(nodes)));
    require(osfilter_nodes_remove(nodes, WITH_LEN("amd-a")) == OSFILTER_OK);
    require(!has_open_node("", among(nodes)));

    /* These words take the places of those that went. */
    require(put(nodes, AMD("c", ""), NULL) == OSFILTER_OK);
    require(!has_open_node(SELECTOR("pool", "b"), among(nodes)));
    require(has_open_node(SELECTOR(HOST, "amd-c"), among(nodes)));
}
END_TEST

static const char *const bad_nodes[][2] = {
    { NODE_WITH(",'pool':1", ""), "metadata.labels.pool" },
    { NODE_WITH("", "'taints':{}"), "spec.taints" },
    { NODE_WITH("", "'taints':[{'effect':1}]"), "spec.taints[0].effect" },
    { NODE_WITH("", "'unschedulable':'yes'"), "spec.unschedulable" },
};

START_TEST(a_bad_node_is_named_and_leaves_the_set_as_it_was)
{
    osfilter_nodes *nodes = detailed_nodes_of(PLAIN_NODE);
    osfilter_error error;
    require(put(nodes, bad_nodes[_i][0], &error) == OSFILTER_ERROR_FIELD);
    assert_same(bad_nodes[_i][0], error.path, bad_nodes[_i][1]);
    require(osfilter_nodes_add(nodes, WITH_LEN(requoted("[%s,%s]", REPELLING, bad_nodes[_i][0])),
                               NULL) == OSFILTER_ERROR_FIELD);
    require(osfilter_nodes_count(nodes) == 1 &&
            has_open_node(SELECTOR("size", "10"), among(nodes)));
}
END_TEST

START_TEST(a_node_is_found_behind_more_platforms_than_a_byte_counts)
{
    osfilter_nodes *nodes = detailed_nodes_of("[]");
    for (int i = 0; i < 300; i++)
        require(
            put(nodes,
                formatted(NODE("%d", LABEL(BUILD, "%d") "," LABEL(ARCH, "arm64"), RUNS("linux")), i,
                          i),
                NULL) == 0);
    require(!has_open_node("", among(nodes)));
    require(put(nodes, PLAIN_NODE, NULL) == OSFILTER_OK && has_open_node("", among(nodes)));
}
END_TEST

START_TEST(a_pod_with_more_demands_than_the_limit_is_not_held_against_nodes)
{
    const osfilter_options options = among(detailed_nodes_of(PLAIN_NODE));
#define WITH_VALUES(count) formatted(AFFINITY("pool", "In", "%s'a'"), repeated("'b',", (count)-1))
    require(has_open_node(WITH_VALUES(1023), options));
    require(!has_open_node(WITH_VALUES(1024), options));
}
END_TEST

/* A requirement on a key that no label can have is invalid, so not even DoesNotExist holds. */
START_TEST(a_key_is_held_to_the_rules_for_labels)
{
    const osfilter_options options = among(detailed_nodes_of(PLAIN_NODE));
#define WITHOUT(key) has_open_node(formatted(AFFINITY("%s", "DoesNotExist", ""), key), options)
    require(WITHOUT("a-b.c/A_b.c") && WITHOUT(formatted("%s/a", repeated("a", 253))));
    const char *const invalid[] = {
        "",        "/a",
        "a/",      "a/b/c",
        "A.com/a", "a..com/a",
        "a.-b/a",  "a-.b/a",
        "a_b/a",   "-a/a",
        "a-/a",    ".a/a",
        "a/_a",    formatted("%s/a", repeated("a", 254)),
    };
    for (size_t i = 0; i < sizeof invalid / sizeof *invalid; i++)
        assert_number(invalid[i], WITHOUT(invalid[i]), false);
}
END_TEST

START_TEST(a_scope_with_a_null_string_is_refused)
{
    const osfilter_toleration_scope scopes[] = { { .operator_name = { NULL, 1 } },
                                                 { .effect = { NULL, 1 } } };
    for (size_t i = 0; i < sizeof scopes / sizeof *scopes; i++) {
        const osfilter_pod_fields fields = { sizeof fields,
                                             .tolerations = &(osfilter_label){ { "k", 1 } },
                                             .toleration_count = 1,
                                             .toleration_scopes = &scopes[i] };
        osfilter_pod *pod;
        osfilter_error error;
        require(osfilter_pod_from_fields(&fields, NULL, &pod, &error) == OSFILTER_ERROR_ARGUMENT);
        assert_contains("the error", error.message, "toleration_scopes");
    }
}
END_TEST

START_TEST(tolerations_with_no_scopes_tolerate_nothing)
{
    const osfilter_options options = among(detailed_nodes_of(REPELLING));
    osfilter_pod_fields fields = pod_fields_of(
        tree_of(requoted(POD(USES("amd64-armv7") "," TOLERATES("'key':'k','value':'v'")))));
    fields.toleration_scopes = NULL;
    osfilter_pod *pod;
    require(osfilter_pod_from_fields(&fields, &options, &pod, NULL) == OSFILTER_OK);
    require(!is_settled(pod));
    osfilter_pod_free(pod);
}
END_TEST

void add_tests(TCase *tests)
{
    ADD_ROWS(tests, a_node_is_open_as_the_scheduler_would_find_it, rows);
    tcase_add_test(tests, a_set_follows_its_nodes);
    ADD_ROWS(tests, a_bad_node_is_named_and_leaves_the_set_as_it_was, bad_nodes);
    tcase_add_test(tests, a_node_is_found_behind_more_platforms_than_a_byte_counts);
    tcase_add_test(tests, a_pod_with_more_demands_than_the_limit_is_not_held_against_nodes);
    tcase_add_test(tests, a_key_is_held_to_the_rules_for_labels);
    tcase_add_test(tests, a_scope_with_a_null_string_is_refused);
    tcase_add_test(tests, tolerations_with_no_scopes_tolerate_nothing);
}
