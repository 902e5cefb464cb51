/* `check` and its --fix: an edit only adds bytes, and leaves nothing more to be fixed. */
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

#include "cli/check/collect.h"
#include "cli/check/edit.h"
#include "cli/check/findings.h"
#include "fuzz/target.h"

static void check_finding(const struct finding *finding, void *context)
{
    (void)context;
    require(finding->message.len > 0);
}

/* Lists the pins that --fix would write. Returns how many workloads there are: 0 if unreadable. */
static size_t list_pins(struct text yaml, struct buffer *pins)
{
    static const struct plugin lib = {
        .pod_parse = osfilter_pod_parse,
        .pod_assess = osfilter_pod_assess,
        .pod_free = osfilter_pod_free,
        .status_message = osfilter_status_message,
    };
    static const osfilter_options options = { sizeof options, OSFILTER_LINUX };

    char path[32];
    int file = memfd_create("input", 0);
    require(file >= 0 && write(file, yaml.data, yaml.len) == (ssize_t)yaml.len);
    snprintf(path, sizeof path, "/proc/self/fd/%d", file);
    struct inventory inventory = { &lib, &options };
    require(collect(&inventory, (struct operands){ (char *[]){ path }, 1 },
                    (struct collect_options){ 0 }));
    close(file);

    for (size_t i = 0; i < workload_count(&inventory); i++) {
        const struct workload *workload = workload_at(&inventory, i);
        require(visit_findings(&inventory, workload, check_finding, NULL));
        struct selector_edit pin = { workload->spec_line, missing_os(&inventory, workload) };
        if (pin.os)
            buffer_append(pins, &pin, sizeof pin);
    }
    size_t count = inventory.walk.unreadable > 0 ? 0 : workload_count(&inventory);
    inventory_free(&inventory);
    return count;
}

static bool is_subsequence(struct text part, struct text whole)
{
    size_t found = 0;
    for (size_t i = 0; i < whole.len && found < part.len; i++)
        found += whole.data[i] == part.data[found];
    return found == part.len;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct text yaml = { (const char *)data, size };
    struct buffer pins = { 0 }, edited = { 0 }, pins_left = { 0 };
    size_t workloads = list_pins(yaml, &pins);
    if (workloads > 0 && pins.len > 0 &&
        !add_pins(yaml, BUFFER_ITEMS(&pins, struct selector_edit),
                  BUFFER_COUNT(&pins, struct selector_edit), &edited)) {
        require(is_subsequence(yaml, buffer_text(&edited)));
        require(list_pins(buffer_text(&edited), &pins_left) == workloads);
        require(pins_left.len == 0);
    }
    buffer_free(&pins);
    buffer_free(&edited);
    buffer_free(&pins_left);
    return 0;
}
