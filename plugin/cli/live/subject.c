#include "cli/live/subject.h"

#include <stdlib.h>

#include "cli/live/lists.h"
#include "cli/util/terminal.h"
#include "cli/util/tree.h"

static const char *metadata_string(const json_t *object, const char *key)
{
    const char *string = tree_member(json_object_get(object, "metadata"), key).data;
    return string ? string : "";
}

static bool is_absent_or_forbidden(const struct reply *reply)
{
    return reply->status == 404 || reply->status == 403;
}

static json_t *get_object(struct session *session, const struct api_kind *kind,
                          const char *namespace, const char *name, struct reply *reply)
{
    struct buffer path = { 0 };
    put_kind_path(&path, kind, namespace);
    buffer_printf(&path, "/%s", name);
    json_t *object = session_get_tree(session, buffer_string(&path), reply);
    buffer_free(&path);
    return object;
}

/* ---- The subject ----------------------------------------------------------------------------- */

static bool add_items(void *items, struct buffer *page)
{
    json_t *list = json_loadb(page->data, page->len, JSON_ALLOW_NUL, NULL);
    json_array_extend(items, json_object_get(list, "items"));
    json_decref(list);
    return true;
}

static json_t *search_namespaces(struct session *session, const struct api_kind *kind,
                                 const char *name, struct reply *reply)
{
    struct buffer fields = { 0 };
    buffer_printf(&fields, "metadata.name=%s", name);
    json_t *items = json_array(), *object = NULL;
    struct listing listing = { kind, .fields = buffer_string(&fields), add_items, items };
    const bool is_listed = list_pages(session, &listing, reply);
    if (is_listed && json_array_size(items) == 1) {
        object = json_incref(json_array_get(items, 0));
        json_object_set_new(object, "kind", json_string(kind->name));
    } else if (is_listed && json_array_size(items) == 0) {
        reply_refuse(reply, "no namespace has it");
    } else if (is_listed) {
        reply_refuse(reply, "more than one namespace has it; give one of these:");
        for (size_t i = 0; i < json_array_size(items); i++)
            buffer_printf(&reply->failure, " %s/%s/%s",
                          metadata_string(json_array_get(items, i), "namespace"), kind->name, name);
    }
    json_decref(items);
    buffer_free(&fields);
    return object;
}

/* Leaves `reply` as it is if the cluster has no such kind. */
static json_t *find_object(struct session *session, const char *namespace, const char *typed_kind,
                           const char *name, struct reply *reply)
{
    struct discovery found = { 0 };
    const struct api_kind *kind = find_built_in_workload(text_of(typed_kind));
    if (!kind && discover_kinds(&found, session, &typed_kind, 1) && found.kinds.len > 0)
        kind = BUFFER_ITEMS(&found.kinds, struct api_kind);
    json_t *object = !kind       ? NULL
                     : namespace ? get_object(session, kind, namespace, name, reply)
                                 : search_namespaces(session, kind, name, reply);
    if (!kind && reply->failure.len == 0)
        buffer_printf(&reply->failure, "%s kind \"%s\"",
                      found.is_partial ? "no API that answered has a" : "the cluster has no",
                      typed_kind);
    discovery_free(&found);
    return object;
}

/* Of FIRST/NAME, a pod in that namespace comes before a workload of that kind. */
static json_t *find_pod_or_workload(struct session *session, const char *first, const char *name,
                                    struct reply *reply)
{
    if (strcmp(first, "pod") == 0 || strcmp(first, "pods") == 0)
        return find_object(session, session->namespace, first, name, reply);
    json_t *pod = find_object(session, first, "pods", name, reply);
    return pod || !is_absent_or_forbidden(reply)
               ? pod
               : find_object(session, session->namespace, first, name, reply);
}

static json_t *find_typed(struct session *session, char *typed, bool starts_with_kind,
                          struct reply *reply)
{
    const char *parts[3];
    size_t count = 0;
    do
        parts[count++] = strsep(&typed, "/");
    while (typed && count < COUNT_OF(parts) - 1);
    if (typed)
        parts[count++] = typed;
    for (size_t i = 0; i < count; i++)
        if (!require_plain_name(text_of(parts[i])))
            return NULL;
    if (count == 3)
        return find_object(session, parts[0], parts[1], parts[2], reply);
    if (count == 2 && !starts_with_kind)
        return find_pod_or_workload(session, parts[0], parts[1], reply);
    return find_object(session, session->namespace, count == 2 ? parts[0] : "pods",
                       parts[count - 1], reply);
}

bool subject_find(struct subject *subject, struct session *session, struct operands words)
{
    struct buffer typed = { 0 };
    struct reply reply = { 0 };
    for (size_t i = 0; i < words.count; i++)
        buffer_printf(&typed, "%s%s", i > 0 ? "/" : "", words.items[i]);
    char *parts = strdup(buffer_string(&typed));
    if (may_give_results())
        subject->object = find_typed(session, parts, words.count == 2, &reply);
    if (reply.failure.len > 0)
        session_complain(session, buffer_string(&typed), &reply);
    reply_release(&reply);
    free(parts);
    buffer_free(&typed);

    const struct text kind = tree_member(subject->object, "kind");
    subject->namespace = metadata_string(subject->object, "namespace");
    subject->name = metadata_string(subject->object, "name");
    subject->is_pod = text_is(kind, "Pod");
    buffer_printf(&subject->full_name, "%s/%.*s/%s", subject->namespace, TEXT_ARGS(kind),
                  subject->name);
    return subject->object && require_plain_name(text_of(subject->namespace)) &&
           require_plain_name(text_of(subject->name));
}

/* ---- Its owner ------------------------------------------------------------------------------- */

/* The reference to its controller, or else to its first owner. */
static const json_t *controller_of(const json_t *object)
{
    const json_t *references =
        json_object_get(json_object_get(object, "metadata"), "ownerReferences");
    for (size_t i = 0; i < json_array_size(references); i++)
        if (json_is_true(json_object_get(json_array_get(references, i), "controller")))
            return json_array_get(references, i);
    return json_array_get(references, 0);
}

/* Of an object, or of a reference to one. Other groups' kinds have the same names. */
static const struct api_kind *built_in_kind_of(const json_t *object)
{
    const struct text version = tree_member(object, "apiVersion");
    const struct text kind = tree_member(object, "kind");
    return kind.len == 0 || (version.len > 0 && memchr(version.data, '.', version.len))
               ? NULL
               : find_built_in_workload(kind);
}

static void put_requirement(struct buffer *out, const json_t *requirement)
{
    const struct text key = tree_member(requirement, "key");
    const struct text operator_name = tree_member(requirement, "operator");
    const json_t *values = json_object_get(requirement, "values");
    buffer_printf(out, "%s%s%.*s", out->len > 0 ? "," : "",
                  text_is(operator_name, "DoesNotExist") ? "!" : "", TEXT_ARGS(key));
    for (size_t i = 0; i < json_array_size(values); i++)
        buffer_printf(out, "%s%.*s",
                      i > 0                          ? ","
                      : text_is(operator_name, "In") ? " in ("
                                                     : " notin (",
                      TEXT_ARGS(tree_text(json_array_get(values, i))));
    if (json_array_size(values) > 0)
        buffer_putc(out, ')');
}

/* Without the hash of its template, a ReplicaSet's selector is that of its Deployment or Rollout. */
static void put_selector(struct buffer *out, const json_t *owner)
{
    json_t *selector = json_object_get(json_object_get(owner, "spec"), "selector");
    const bool is_plain_map = text_is(tree_member(owner, "kind"), "ReplicationController");
    json_t *labels = is_plain_map ? selector : json_object_get(selector, "matchLabels");
    for (void *at = json_object_iter(labels); at; at = json_object_iter_next(labels, at)) {
        const char *key = json_object_iter_key(at);
        if (strcmp(key, "pod-template-hash") != 0 && strcmp(key, "rollouts-pod-template-hash") != 0)
            buffer_printf(out, "%s%s=%.*s", out->len > 0 ? "," : "", key,
                          TEXT_ARGS(tree_text(json_object_iter_value(at))));
    }
    const json_t *requirements = json_object_get(selector, "matchExpressions");
    for (size_t i = 0; i < json_array_size(requirements); i++)
        put_requirement(out, json_array_get(requirements, i));
}

/* Takes over `owner`, which may be NULL. */
static void take_owner(struct subject *subject, json_t *owner)
{
    const struct api_kind *kind = built_in_kind_of(owner);
    const struct api_kind *cron_job = &built_in_kinds[KIND_CRON_JOB];
    if (kind == cron_job || built_in_kind_of(controller_of(owner)) == cron_job) {
        /* It has no selector, and only the Jobs show which pods are its own. */
        buffer_puts(&subject->selector, "job-name");
    } else if (kind || text_is(tree_member(owner, "kind"), "Rollout")) {
        put_selector(&subject->selector, owner);
        subject->owner = json_incref(owner);
    }
    json_decref(owner);
}

bool subject_find_owner(struct subject *subject, struct session *session)
{
    if (!subject->is_pod) {
        take_owner(subject, json_incref(subject->object));
        return true;
    }
    const json_t *reference = controller_of(subject->object);
    const struct api_kind *kind = built_in_kind_of(reference);
    const struct text name = tree_member(reference, "name");
    subject->stands_alone = !reference;
    if (!kind || kind == &built_in_kinds[KIND_POD] || !is_plain_name(name))
        return true;

    struct reply reply = { 0 };
    take_owner(subject, get_object(session, kind, subject->namespace, name.data, &reply));
    const bool is_fine = reply.status == 200 || is_absent_or_forbidden(&reply) ||
                         session_complain(session, "its owner", &reply);
    reply_release(&reply);
    return is_fine;
}

void subject_free(struct subject *subject)
{
    json_decref(subject->object);
    json_decref(subject->owner);
    buffer_free(&subject->full_name);
    buffer_free(&subject->selector);
}
