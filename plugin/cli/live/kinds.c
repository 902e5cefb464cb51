#include "cli/live/kinds.h"

#include "cli/input/object_names.h"
#include "cli/util/terminal.h"
#include "cli/util/tree.h"

const struct api_kind built_in_kinds[] = {
    [KIND_DEPLOYMENT] = { "Deployment", "deployments", "/apis/apps/v1" },
    [KIND_STATEFUL_SET] = { "StatefulSet", "statefulsets", "/apis/apps/v1" },
    [KIND_DAEMON_SET] = { "DaemonSet", "daemonsets", "/apis/apps/v1" },
    [KIND_REPLICA_SET] = { "ReplicaSet", "replicasets", "/apis/apps/v1" },
    [KIND_REPLICATION_CONTROLLER] = { "ReplicationController", "replicationcontrollers",
                                      "/api/v1" },
    [KIND_CRON_JOB] = { "CronJob", "cronjobs", "/apis/batch/v1" },
    [KIND_JOB] = { "Job", "jobs", "/apis/batch/v1" },
    [KIND_POD] = { "Pod", "pods", "/api/v1" },
    [KIND_NODE] = { "Node", "nodes", "/api/v1", true },
    [KIND_NAMESPACE] = { "Namespace", "namespaces", "/api/v1", true },
    [KIND_RUNTIME_CLASS] = { "RuntimeClass", "runtimeclasses", "/apis/node.k8s.io/v1", true },
};

void put_kind_path(struct buffer *out, const struct api_kind *kind, const char *namespace)
{
    buffer_puts(out, kind->root);
    if (namespace && !kind->is_global)
        buffer_printf(out, "/namespaces/%s", namespace);
    buffer_printf(out, "/%s", kind->plural);
}

/* NAME, NAME.GROUP or NAME.VERSION.GROUP. */
static struct text name_part(struct text typed)
{
    return text_take_part(&typed, ".");
}

static bool may_be_under(struct text typed, const char *root)
{
    const size_t skipped = name_part(typed).len + 1;
    if (skipped >= typed.len)
        return true;
    const struct text rest = { typed.data + skipped, typed.len - skipped };
    const char *version = strrchr(root, '/') + 1, *start = strchr(root + 1, '/') + 1;
    const struct text group = { start, start == version ? 0 : (size_t)(version - 1 - start) };
    const size_t len = strlen(version);
    return text_equal(rest, group) ||
           (text_is(name_part(rest), version) && rest.len > len &&
            text_equal((struct text){ rest.data + len + 1, rest.len - len - 1 }, group));
}

static bool means_api_kind(struct text typed, const struct api_kind *kind)
{
    return text_equal_any_case(name_part(typed), text_of(kind->name)) ||
           text_equal_any_case(name_part(typed), text_of(kind->plural));
}

const struct api_kind *find_built_in_workload(struct text typed)
{
    for (size_t i = 0; i <= KIND_POD; i++)
        if ((means_api_kind(typed, &built_in_kinds[i]) ||
             is_short_name_of(name_part(typed), text_of(built_in_kinds[i].name))) &&
            may_be_under(typed, built_in_kinds[i].root))
            return &built_in_kinds[i];
    return NULL;
}

struct search {
    struct discovery *found;
    struct session *session;
    const char *const *names;
    size_t count;
    uint64_t met; /* a bit for each of those */
};

static bool has_short_name(const json_t *resource, struct text name)
{
    const json_t *names = json_object_get(resource, "shortNames");
    for (size_t i = 0; i < json_array_size(names); i++)
        if (text_equal(tree_text(json_array_get(names, i)), name))
            return true;
    return false;
}

static bool is_sought(const struct search *s, size_t index, const char *root)
{
    return !(s->met >> index & 1) && may_be_under(text_of(s->names[index]), root);
}

static void take_resource(struct search *s, const char *root, json_t *resource)
{
    const struct api_kind kind = { tree_member(resource, "kind").data,
                                   tree_member(resource, "name").data, root };
    /* One with a slash is a part of another, such as its status. */
    if (!kind.name || !kind.plural || strchr(kind.plural, '/') ||
        !json_is_true(json_object_get(resource, "namespaced")))
        return;
    for (size_t i = 0; i < s->count; i++) {
        const struct text typed = text_of(s->names[i]);
        if (is_sought(s, i, root) &&
            (means_api_kind(typed, &kind) || has_short_name(resource, name_part(typed))) &&
            json_array_append(s->found->strings, resource) == 0) {
            buffer_append(&s->found->kinds, &kind, sizeof kind);
            s->met |= UINT64_C(1) << i;
        }
    }
}

static void search_version(struct search *s, struct text group_version)
{
    json_t *path = json_sprintf("/apis/%.*s", TEXT_ARGS(group_version));
    if (json_array_append_new(s->found->strings, path) != 0)
        return;
    const char *root = json_string_value(path);
    size_t i = 0;
    while (i < s->count && !is_sought(s, i, root))
        i++;
    if (i == s->count)
        return;

    struct reply reply = { 0 };
    json_t *list = session_get_tree(s->session, root, &reply);
    s->found->is_partial |= !list && reply.status != 404;
    const json_t *resources = json_object_get(list, "resources");
    for (size_t j = 0; j < json_array_size(resources); j++)
        take_resource(s, root, json_array_get(resources, j));
    json_decref(list);
    reply_release(&reply);
}

bool discover_kinds(struct discovery *found, struct session *session, const char *const *names,
                    size_t count)
{
    struct search s = { found, session, names, count };
    struct reply reply = { 0 };
    json_t *list = session_get_tree(session, "/apis", &reply);
    const bool is_fine = list || session_complain(session, "the cluster's APIs", &reply);
    found->strings = json_array();
    const json_t *groups = json_object_get(list, "groups");
    for (size_t i = 0; i < json_array_size(groups); i++) {
        /* The best comes first, and a kind need not be in all of them. */
        const json_t *versions = json_object_get(json_array_get(groups, i), "versions");
        for (size_t j = 0; j < json_array_size(versions); j++)
            search_version(&s, tree_member(json_array_get(versions, j), "groupVersion"));
    }
    json_decref(list);
    reply_release(&reply);
    return is_fine;
}

void discovery_free(struct discovery *found)
{
    buffer_free(&found->kinds);
    json_decref(found->strings);
}
