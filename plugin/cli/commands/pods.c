/* osfilter pods: which pods are on a wrong node, fit no node, or could land on a wrong one. */
#include "cli/commands/command.h"
#include "cli/live/live.h"
#include "cli/live/logs.h"
#include "cli/pods/logs.h"
#include "cli/pods/print.h"
#include "cli/pods/siblings.h"
#include "cli/util/terminal.h"

struct pods_settings {
    const char *output;
    const char *fail_on;
    const char *logs;
    bool lists_logs;
    bool allow_empty;
};

static bool has_wanted_pods(const struct pod_report *report)
{
    const struct diagnosis *found = BUFFER_ITEMS(&report->diagnoses, struct diagnosis);
    size_t count = BUFFER_COUNT(&report->diagnoses, struct diagnosis);
    const char *wanted = report->dump->wanted;
    if (count == 0)
        return complain("found no pod %s%s among the %zu that were read",
                        strchr(wanted, '/') != strrchr(wanted, '/') ? "of " : "", wanted,
                        dump_pod_count(report->dump));
    for (size_t i = 1; i < count; i++)
        if (strcmp(found[i].pod->namespace, found->pod->namespace) != 0)
            return complain("more than one namespace has %s, such as %s and %s: give NAMESPACE/%s",
                            wanted, found->pod->namespace, found[i].pod->namespace,
                            strchr(wanted, '/') ? "KIND/NAME" : "NAME");
    return true;
}

static void tell_what_was_assumed(const struct pod_dump *dump)
{
    struct buffer assumption = { 0 };
    if (node_count(dump) == 0)
        inform("no nodes were read, so this is only what the pods themselves show");
    if (dump->platforms->is_assumed) {
        put_assumption(&assumption, dump->platforms);
        const char *sentence = buffer_string(&assumption);
        if (sentence[0])
            inform("%c%s", ascii_lower(sentence[0]), sentence + 1);
    }
    buffer_free(&assumption);
    if (!dump->images)
        inform("with --images=false, what the images are built for was not judged");
}

static enum exit_status print_report(struct pod_report *report,
                                     const struct pods_settings *settings)
{
    const struct pod_dump *dump = report->dump;
    if (dump->wanted && !has_wanted_pods(report))
        return EXIT_BAD_INPUT;
    bool is_printed = strcmp(settings->output, "json") == 0 ? print_pods_json(report)
                      : dump->wanted                        ? print_pod_explanation(report)
                                                            : print_pods_text(report);
    if (!is_printed || dump->walk.unreadable > 0)
        return EXIT_BAD_INPUT;
    if (dump_pod_count(dump) == 0 && !settings->allow_empty) {
        complain("found no pod; if that is as it should be, give --allow-empty");
        return EXIT_BAD_INPUT;
    }
    if (dump_pod_count(dump) > 0)
        tell_what_was_assumed(dump);

    for (enum pod_state state = 0; report->totals[state] == 0; state++)
        if (strcmp(settings->fail_on, pod_state_name(state)) == 0)
            return EXIT_FINE;
    return EXIT_NO;
}

static void name_unread_images(const struct image_batch *batch)
{
    const struct batch_image *images = BUFFER_ITEMS(&batch->images, struct batch_image);
    for (size_t i = 0; i < batch->fetched_count; i++)
        if (images[i].answer.outcome != IMAGE_READ)
            inform("cannot read the image %.*s, so it is not judged: %.*s",
                   TEXT_ARGS(buffer_text(&images[i].name)),
                   TEXT_ARGS(buffer_text(&images[i].answer.text)));
}

static bool fetch_images(struct pod_dump *dump, struct image_batch *batch)
{
    dump->images = batch;
    for (size_t i = 0; i < dump_pod_count(dump); i++) {
        const struct dumped_pod *pod = dump_pod_at(dump, i);
        /* Its images change nothing for a pod that has succeeded. */
        if (!pod->parsed || (pod->status.has_succeeded && !dump->wanted))
            continue;
        image_batch_add_missing(batch, pod->parsed->pod);
        if (pod->template)
            image_batch_add_missing(batch, pod->template->pod);
    }
    return image_batch_fetch(batch);
}

/* The siblings show which logs to fetch, and those are evidence about the siblings in turn. */
static void consult_cluster_logs(struct live *live, struct pod_dump *dump)
{
    struct wanted_logs wanted = find_wanted_logs(dump);
    fetch_logs(&live->session, &wanted);
    judge_kept_logs(dump, &wanted);
    if (wanted.count > 0)
        compare_siblings(dump);
}

static enum exit_status report_on(struct host *host, struct pod_dump *dump,
                                  const struct pods_settings *settings)
{
    if (settings->logs && !read_logs(dump, settings->logs))
        return EXIT_BAD_INPUT;
    const bool is_ready =
        settings->lists_logs ||
        ((!host->reads_images || fetch_images(dump, &host->images)) && dump_parse_again(dump));
    if (is_ready)
        compare_siblings(dump);
    if (settings->lists_logs)
        return print_wanted_logs(dump) && dump->walk.unreadable == 0 ? EXIT_FINE : EXIT_BAD_INPUT;
    if (is_ready && host->live && !settings->logs)
        consult_cluster_logs(host->live, dump);

    struct pod_report report = { dump };
    bool is_diagnosed = is_ready && diagnose_pods(&report);
    if (dump->images && !host->requires_images)
        name_unread_images(dump->images);
    enum exit_status status = is_diagnosed ? print_report(&report, settings) : EXIT_BAD_INPUT;
    pod_report_free(&report);
    return status;
}

static enum exit_status examine(struct host *host, struct pod_dump *dump,
                                const struct pods_settings *settings)
{
    if (dump->wanted)
        list_unread_images(host);
    dump->options = host->options;
    enum exit_status status = dump_read(dump, host->operands) && !is_input_cut_short(host)
                                  ? report_on(host, dump, settings)
                                  : EXIT_BAD_INPUT;
    dump_free(dump);
    return status;
}

enum exit_status pods_command(struct host *host, int argc, char **argv)
{
    struct pods_settings settings = { .output = "text", .fail_on = "unplaceable" };
    struct pod_dump dump = { &host->lib, &host->platforms };
    const struct usage usage = {
        .command = "osfilter pods",
        .operands = "PATH...",
        .description = "Finds the pods that are misplaced (on a node of the wrong platform), "
                       "unplaceable (no node or\n"
                       "listed platform fits) or unpinned (they or their replacements could land "
                       "on a wrong one).\n"
                       "A PATH is a YAML or JSON file of Pods, Nodes and DaemonSets, a folder, or "
                       "- for standard\n"
                       "input. Exits with 1 if a pod is misplaced or unplaceable.\n",
        .examples = "  kubectl get pods,nodes,ds,jobs,runtimeclasses -A -o json | osfilter pods -\n"
                    "  osfilter pods --pod shop/web-0 cluster.json\n"
                    "  osfilter pods --platforms linux/amd64,linux/arm64 cluster.json\n",
        .flags = { (struct flag[]){
            { "output", "text|json", "the format", 'o', .string = &settings.output },
            { "pod", "NAMESPACE/NAME", "explain this pod, or a workload as in deploy/web",
              .string = &dump.wanted },
            { "logs", "FOLDER", "read crashed containers' NAMESPACE_POD_CONTAINER.log here",
              .string = &settings.logs },
            { "list-logs", NULL, "only list the logs that could explain a crash",
              .on = &settings.lists_logs },
            { "fail-on", "misplaced|unplaceable|unpinned",
              "the least state that gives exit status 1", .string = &settings.fail_on },
            { "allow-empty", NULL, "finding no pod is no error", .on = &settings.allow_empty },
            { 0 },
        } },
    };
    if (!command_start(host, usage,
                       WITH_GUESS | WITH_IMAGES | WITH_REQUIRED_IMAGES | WITH_PLATFORMS, argc,
                       argv) ||
        !open_input(host, &usage, &dump.walk))
        return host->status;
    if (host->live && host->live->input == LIVE_SUBJECT)
        dump.wanted = buffer_string(&host->live->subject.full_name);
    return examine(host, &dump, &settings);
}
