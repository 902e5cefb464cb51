#include "cli/inventory/other_kinds.h"

#include "cli/input/workload.h"
#include "cli/inventory/not_rendered.h"
#include "cli/util/terminal.h"
#include "cli/util/tree.h"

enum maker {
    DEPLOYER,
    OPERATOR,
    MAKER_COUNT,
};

static const char *const advice[MAKER_COUNT] = {
    [DEPLOYER] =
        "whose charts or folders make pods. Check what 'helm template' or 'kustomize build' "
        "renders of each; 'osfilter pin -o patches' makes the patches for it.",
    [OPERATOR] =
        "from which an operator makes pods. 'kubectl osfilter pods' judges those; give them "
        "a selector in the resource's own settings, or with the webhook.",
};

static const struct {
    const char *group;
    const char *kinds[6];
    enum maker maker;
} pod_makers[] = {
    { "helm.toolkit.fluxcd.io/", { "HelmRelease" }, DEPLOYER },
    { "kustomize.toolkit.fluxcd.io/", { "Kustomization" }, DEPLOYER },
    { "helm.cattle.io/", { "HelmChart" }, DEPLOYER },
    { "argoproj.io/", { "Application", "ApplicationSet" }, DEPLOYER },
    { "argoproj.io/", { "Workflow", "CronWorkflow", "WorkflowTemplate", "ArgoCD" }, OPERATOR },
    { "kafka.strimzi.io/",
      { "Kafka", "KafkaNodePool", "KafkaConnect", "KafkaMirrorMaker2", "KafkaBridge" },
      OPERATOR },
    { "monitoring.coreos.com/",
      { "Prometheus", "PrometheusAgent", "Alertmanager", "ThanosRuler" },
      OPERATOR },
    { "elasticsearch.k8s.elastic.co/", { "Elasticsearch" }, OPERATOR },
    { "kibana.k8s.elastic.co/", { "Kibana" }, OPERATOR },
    { "postgresql.cnpg.io/", { "Cluster", "Pooler" }, OPERATOR },
    { "acid.zalan.do/", { "postgresql" }, OPERATOR },
    { "rabbitmq.com/", { "RabbitmqCluster" }, OPERATOR },
    { "ceph.rook.io/", { "CephCluster" }, OPERATOR },
    { "opentelemetry.io/", { "OpenTelemetryCollector" }, OPERATOR },
    { "grafana.integreatly.org/", { "Grafana" }, OPERATOR },
    { "sparkoperator.k8s.io/", { "SparkApplication", "ScheduledSparkApplication" }, OPERATOR },
    { "tekton.dev/", { "TaskRun", "PipelineRun" }, OPERATOR },
    { "kubevirt.io/", { "VirtualMachine" }, OPERATOR },
};

static json_int_t count_of(const json_t *counts, struct text kind)
{
    return json_integer_value(tree_get(counts, kind));
}

static void add_one(json_t *counts, struct text kind)
{
    tree_set(counts, kind, json_integer(count_of(counts, kind) + 1));
}

void count_other_object(struct inventory *inventory, const struct object *object, bool is_read)
{
    inventory->other_objects++;
    inventory->read_objects += is_read;
    if (object->kind.len == 0)
        return;
    add_one(inventory->other_kinds, object->kind);
    if (is_read)
        add_one(inventory->read_kinds, object->kind);
    for (size_t i = 0; !is_read && i < COUNT_OF(pod_makers); i++)
        if (has_api_version(object, pod_makers[i].group))
            for (const char *const *kind = pod_makers[i].kinds; *kind; kind++)
                if (text_is(object->kind, *kind))
                    add_one(inventory->pod_makers, object->kind);
}

/* Returns whether there are any. */
static bool put_pod_makers(const struct inventory *inventory, enum maker maker, struct buffer *out)
{
    size_t shown = 0;
    if (maker == DEPLOYER && is_any_deployer_reported(inventory))
        return false;
    for (size_t i = 0; i < COUNT_OF(pod_makers); i++) {
        for (const char *const *kind = pod_makers[i].kinds; *kind; kind++) {
            const long long count = count_of(inventory->pod_makers, text_of(*kind));
            if (pod_makers[i].maker == maker && count > 0)
                buffer_printf(out, "%s%lld %s, ", shown++ > 0 ? "" : "Not checked: ", count, *kind);
        }
    }
    buffer_puts(out, shown > 0 ? advice[maker] : "");
    return shown > 0;
}

void tell_of_pod_makers(const struct inventory *inventory)
{
    struct buffer line = { 0 };
    for (enum maker maker = 0; maker < MAKER_COUNT; maker++, line.len = 0)
        if (put_pod_makers(inventory, maker, &line))
            inform("%s", buffer_string(&line));
    buffer_free(&line);
}

static json_int_t count_passed_over(const struct inventory *inventory, struct text kind)
{
    return count_of(inventory->other_kinds, kind) - count_of(inventory->pod_makers, kind) -
           count_of(inventory->read_kinds, kind);
}

static json_int_t count_read(const struct inventory *inventory, struct text kind)
{
    return count_of(inventory->read_kinds, kind);
}

static void put_kinds(const struct inventory *inventory, const char *lead,
                      json_int_t (*count_kind)(const struct inventory *, struct text),
                      struct buffer *out)
{
    json_t *kinds = inventory->other_kinds;
    size_t shown = 0;
    for (void *at = json_object_iter(kinds); at; at = json_object_iter_next(kinds, at)) {
        const struct text kind = { json_object_iter_key(at), json_object_iter_key_len(at) };
        const long long count = count_kind(inventory, kind);
        if (count == 0)
            continue;
        buffer_printf(out, "%s%lld ", shown++ > 0 ? ", " : lead, count);
        put_printable(out, text_clip(kind, 64));
    }
    buffer_puts(out, shown > 0 ? ".\n" : "");
}

void put_other_kinds(const struct inventory *inventory, struct buffer *out)
{
    put_kinds(inventory, "Kinds passed over: ", count_passed_over, out);
    put_kinds(inventory, "Also read: ", count_read, out);
    for (enum maker maker = 0; maker < MAKER_COUNT; maker++)
        if (put_pod_makers(inventory, maker, out))
            buffer_putc(out, '\n');
}
