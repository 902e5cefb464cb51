#include "fixtures.h"

#include "cli/input/reader.h"
#include "measure.h"

/* Sizes and order vary from node to node, or the branch predictor would learn them by heart. */
static uint64_t scramble(uint64_t x)
{
    x = (x + 1) * UINT64_C(0x9E3779B97F4A7C15);
    x = (x ^ x >> 30) * UINT64_C(0xBF58476D1CE4E5B9);
    return x ^ x >> 31;
}

static void write_digest(struct buffer *out, uint64_t seed)
{
    for (uint64_t i = 0; i < 4; i++)
        buffer_printf(out, "%016llx", (unsigned long long)scramble(seed * 4 + i));
}

void write_node_name(struct buffer *out, size_t index)
{
    buffer_printf(out, "%s-%zu", scramble(index) % 3 ? "worker" : "pool-b", index);
}

struct platform {
    const char *os;
    const char *arch;
    size_t build;
};

static void write_labels(struct buffer *out, size_t index, struct platform on, enum detail detail)
{
    buffer_printf(out,
                  "\"labels\":{\"beta.kubernetes.io/arch\":\"%s\",\"beta.kubernetes.io/os\":\"%s\","
                  "\"kubernetes.io/arch\":\"%s\",\"kubernetes.io/os\":\"%s\"",
                  on.arch, on.os, on.arch, on.os);
    if (on.build)
        buffer_printf(out, ",\"node.kubernetes.io/windows-build\":\"10.0.%zu\"", on.build);
    if (detail == REALISTIC) {
        char zone = (char)('a' + scramble(index) % 3);
        buffer_printf(
            out,
            ",\"beta.kubernetes.io/instance-type\":\"m5.4xlarge\","
            "\"failure-domain.beta.kubernetes.io/region\":\"region-1\","
            "\"failure-domain.beta.kubernetes.io/zone\":\"region-1%c\","
            "\"node.kubernetes.io/instance-type\":\"m5.4xlarge\","
            "\"topology.kubernetes.io/region\":\"region-1\","
            "\"topology.kubernetes.io/zone\":\"region-1%c\",\"kubernetes.io/hostname\":\"",
            zone, zone);
        write_node_name(out, index);
        buffer_putc(out, '"');
    }
    buffer_putc(out, '}');
}

static void write_images(struct buffer *out, size_t index, const char *os)
{
    buffer_puts(out, "\"images\":[");
    for (size_t i = 0, count = 14 + scramble(index) % 13; i < count; i++) {
        uint64_t image = scramble(index * 32 + i) % 500;
        int name_len = 3 + (int)(image % 16);
        buffer_put_separator(out);
        buffer_printf(out, "{\"names\":[\"registry.example/%s/%.*s@sha256:", os, name_len,
                      "controller-manager");
        write_digest(out, image);
        buffer_printf(out, "\",\"registry.example/%s/%.*s:1.%u.0\"],\"sizeBytes\":%u}", os,
                      name_len, "controller-manager", (unsigned)image,
                      (unsigned)(scramble(image) % 900000000));
    }
    buffer_puts(out, "],");
}

static void write_condition_and_room(struct buffer *out)
{
    static const char room[] =
        "{\"cpu\":\"16\",\"ephemeral-storage\":\"104845292Ki\","
        "\"hugepages-2Mi\":\"0\",\"memory\":\"64806672Ki\",\"pods\":\"110\"}";
    static const char *const conditions[][3] = {
        { "MemoryPressure", "KubeletHasSufficientMemory",
          "kubelet has sufficient memory available" },
        { "DiskPressure", "KubeletHasNoDiskPressure", "kubelet has no disk pressure" },
        { "PIDPressure", "KubeletHasSufficientPID", "kubelet has sufficient PID available" },
        { "Ready", "KubeletReady", "kubelet is posting ready status" },
    };

    buffer_printf(out, "\"allocatable\":%s,\"capacity\":%s,\"conditions\":[", room, room);
    for (size_t i = 0; i < COUNT_OF(conditions); i++) {
        buffer_put_separator(out);
        buffer_printf(out,
                      "{\"lastHeartbeatTime\":\"2026-01-02T03:04:05Z\",\"lastTransitionTime\":"
                      "\"2026-01-01T00:00:00Z\",\"message\":\"%s\",\"reason\":\"%s\","
                      "\"status\":\"%s\",\"type\":\"%s\"}",
                      conditions[i][2], conditions[i][1],
                      i + 1 == COUNT_OF(conditions) ? "True" : "False", conditions[i][0]);
    }
    buffer_puts(out, "],\"daemonEndpoints\":{\"kubeletEndpoint\":{\"Port\":10250}},");
}

static void write_node(struct buffer *out, size_t index, struct platform on, enum detail detail)
{
    buffer_puts(out, "{\"apiVersion\":\"v1\",\"kind\":\"Node\",\"metadata\":{");
    if (detail == REALISTIC)
        buffer_printf(
            out,
            "\"annotations\":{\"csi.volume.kubernetes.io/nodeid\":"
            "\"{\\\"disk.csi.example\\\":\\\"i-%zx\\\"}\",\"node.alpha.kubernetes.io/ttl\":\"0\","
            "\"volumes.kubernetes.io/controller-managed-attach-detach\":\"true\"},"
            "\"creationTimestamp\":\"2026-01-01T00:00:00Z\",\"resourceVersion\":\"%zu\",",
            (size_t)scramble(index), 1000 + index * 7);
    write_labels(out, index, on, detail);
    buffer_puts(out, ",\"name\":\"");
    write_node_name(out, index);
    buffer_puts(out, "\"},\"spec\":{},\"status\":{");
    if (detail == REALISTIC) {
        write_condition_and_room(out);
        write_images(out, index, on.os);
    }
    buffer_printf(out, "\"nodeInfo\":{\"architecture\":\"%s\",", on.arch);
    if (detail == REALISTIC) {
        buffer_puts(out, "\"containerRuntimeVersion\":\"containerd://1.7.27\",\"kernelVersion\":"
                         "\"5.15.0-1082\",\"osImage\":\"Example OS 22.04\",\"machineID\":\"");
        write_digest(out, index);
        buffer_puts(out, "\",");
    }
    buffer_printf(out, "\"kubeletVersion\":\"v1.34.3\",\"operatingSystem\":\"%s\"}}}", on.os);
}

void write_nodes(struct buffer *out, size_t count, size_t platforms, enum detail detail)
{
    require(platforms > 0, "nodes", "there must be a platform");
    buffer_puts(out, "{\"apiVersion\":\"v1\",\"items\":[");
    for (size_t i = 0; i < count; i++) {
        size_t id = i < platforms ? i : scramble(i + count) % platforms;
        bool is_windows = id % 2 == 1;
        /* The first four are real ones. Past those, only a build label is left to tell platforms apart. */
        struct platform on = {
            .os = is_windows ? "windows" : "linux",
            .arch = id == 2 ? "arm64" : "amd64",
            .build = id == 3                ? 17763
                     : is_windows || id > 2 ? 20347 + id
                                            : 0,
        };
        buffer_put_separator(out);
        write_node(out, i, on, detail);
    }
    buffer_puts(out, "],\"kind\":\"List\",\"metadata\":{\"resourceVersion\":\"\"}}");
}

static void start_line(struct buffer *out, size_t depth)
{
    buffer_putc(out, '\n');
    for (size_t i = 0; i < depth; i++)
        buffer_puts(out, "    ");
}

void write_indented(struct buffer *out, struct text json)
{
    size_t depth = 0;
    bool in_string = false;
    for (const char *at = json.data; at < json.data + json.len; at++) {
        if (!in_string && (*at == '}' || *at == ']') && at[-1] != '{' && at[-1] != '[')
            start_line(out, --depth);
        buffer_putc(out, *at);
        if (*at == '\\')
            buffer_putc(out, *++at);
        else if (*at == '"')
            in_string = !in_string;
        else if (!in_string && *at == ':')
            buffer_putc(out, ' ');
        else if (!in_string && *at == ',')
            start_line(out, depth);
        else if (!in_string && (*at == '{' || *at == '[') && at[1] != '}' && at[1] != ']')
            start_line(out, ++depth);
    }
}

void write_recorded(struct buffer *out, const char *file, const char *key)
{
    struct buffer path = { 0 };
    struct reader reader;
    buffer_printf(&path, "%s/%s", RECORDED_REQUESTS, file);
    reader_open(&reader, buffer_string(&path));
    require(reader_next(&reader), file, "cannot read the recorded request");

    struct source source;
    struct span value = document_root(&reader.document);
    source_open(&source, value.data, value.len);
    if (key)
        value = span_member(&source, value, key);
    buffer_append(out, value.data, value.len);
    source_close(&source, NULL);
    reader_close(&reader);
    buffer_free(&path);
}

void write_pod_with(struct buffer *out, const char *members)
{
    static const char spec[] = "\"spec\":{";
    struct buffer pod = { 0 };
    write_recorded(&pod, "filter-names.json", "Pod");
    const char *rest = strstr(buffer_string(&pod), spec) + strlen(spec);
    buffer_printf(out, "%.*s%s%s%s", (int)(rest - pod.data), pod.data, members,
                  members[0] ? "," : "", rest);
    buffer_free(&pod);
}
