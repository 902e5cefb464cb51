#include "workloads.h"

#include "common/compiler.h"

static const struct sample_spec {
    const char *lines;
    bool has_error;
} specs[] = {
    { "", true },
    { "      nodeSelector:\n"
      "        kubernetes.io/os: linux\n" },
    { "      os:\n"
      "        name: windows\n",
      true },
    { "      runtimeClassName: windows\n" },
    { "      affinity:\n"
      "        nodeAffinity:\n"
      "          requiredDuringSchedulingIgnoredDuringExecution:\n"
      "            nodeSelectorTerms:\n"
      "            - matchExpressions:\n"
      "              - key: beta.kubernetes.io/os\n"
      "                operator: In\n"
      "                values: [linux]\n" },
};

size_t write_workloads(FILE *out, size_t count)
{
    size_t errors = 0;
    for (size_t i = 0; i < count; i++) {
        const struct sample_spec *spec = &specs[i % COUNT_OF(specs)];
        errors += spec->has_error;
        fprintf(out,
                "apiVersion: apps/v1\n"
                "kind: Deployment\n"
                "metadata:\n"
                "  name: app-%zu\n"
                "  namespace: team-%zu\n"
                "spec:\n"
                "  replicas: 2\n"
                "  selector:\n"
                "    matchLabels:\n"
                "      app: app-%zu\n"
                "  template:\n"
                "    metadata:\n"
                "      labels:\n"
                "        app: app-%zu\n"
                "    spec:\n"
                "%s"
                "      containers:\n"
                "      - name: app\n"
                "        image: registry.example/app:1.%zu\n"
                "        ports:\n"
                "        - containerPort: 8080\n"
                "        env:\n"
                "        - name: LOG_LEVEL\n"
                "          value: info\n"
                "        resources:\n"
                "          requests:\n"
                "            cpu: 100m\n"
                "            memory: 128Mi\n"
                "---\n",
                i, i % 50, i, i, spec->lines, i);
    }
    /* Last, so that every pod that names it must be remembered until the end. */
    fputs("apiVersion: node.k8s.io/v1\n"
          "kind: RuntimeClass\n"
          "metadata:\n"
          "  name: windows\n"
          "handler: runhcs-wcow-process\n"
          "scheduling:\n"
          "  nodeSelector:\n"
          "    kubernetes.io/os: windows\n",
          out);
    return errors;
}
