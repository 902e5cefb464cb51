/* osfilter nodes: what each node runs. */
#include "cli/commands/command.h"
#include "cli/input/walk.h"
#include "cli/nodes/gardener.h"
#include "cli/nodes/print.h"
#include "cli/util/memory.h"
#include "cli/util/terminal.h"
#include "cli/util/timestamp.h"
#include "common/bounds.h"

struct survey {
    const struct plugin *lib;
    const osfilter_platforms *list; /* to hold the nodes against, or NULL */
    const char *output;
    bool allow_empty;
    struct walk walk;
    struct gardener gardener;
    struct node_reports reports;
    json_t *nodes; /* their descriptions */
};

static bool add_to_survey(const struct object *object, void *context)
{
    struct survey *survey = context;
    if (!is_node(object)) {
        gardener_read(&survey->gardener, object);
        return true;
    }
    const bool is_added = node_reports_add(&survey->reports, object);
    survey->walk.is_stopped =
        !is_added && survey->lib->nodes_count(survey->reports.set) == MAX_NODES;
    return is_added;
}

static bool read_nodes(struct survey *survey, struct operands paths)
{
    if (memory_note(survey->lib->nodes_new(&survey->reports.set, NULL)) != OSFILTER_OK ||
        !walk_paths(&survey->walk, paths))
        return false;
    const struct input_file *files = BUFFER_ITEMS(&survey->walk.files, struct input_file);
    for (size_t i = 0; i < BUFFER_COUNT(&survey->walk.files, struct input_file); i++) {
        walk_read(&survey->walk, &files[i], add_to_survey, survey);
        if (survey->walk.is_stopped)
            return false;
    }
    survey->nodes = node_reports_describe(&survey->reports, survey->list);
    for (size_t i = 0; i < json_array_size(survey->nodes); i++)
        gardener_describe(&survey->gardener, json_array_get(survey->nodes, i));
    return true;
}

static void put_list(const struct survey *survey, struct buffer *out)
{
    const struct plugin *lib = survey->lib;
    osfilter_platforms *list;
    memory_note(lib->platforms_from_nodes(survey->reports.set, &list, NULL));
    for (size_t i = 0; lib->platforms_name(list, i, NULL); i++)
        buffer_printf(out, "%s%s", i > 0 ? "," : "", lib->platforms_name(list, i, NULL));
    lib->platforms_free(list);
}

static enum exit_status report(const struct survey *survey)
{
    struct buffer list = { 0 };
    if (!survey->list)
        put_list(survey, &list);
    bool is_printed =
        strcmp(survey->output, "json") == 0
            ? print_nodes_json(survey->nodes)
            : print_nodes_text(survey->nodes, buffer_text(&list),
                               strcmp(survey->output, "wide") == 0, survey->gardener.has_profile);
    buffer_free(&list);
    if (!is_printed || survey->walk.unreadable > 0)
        return EXIT_BAD_INPUT;
    if (json_array_size(survey->nodes) == 0 && !survey->allow_empty) {
        complain("found no node; if that is as it should be, give --allow-empty");
        return EXIT_BAD_INPUT;
    }
    return count_problems(survey->nodes) > 0 ? EXIT_NO : EXIT_FINE;
}

enum exit_status nodes_command(struct host *host, int argc, char **argv)
{
    struct survey survey = { &host->lib, .output = "text", .reports = { &host->lib } };
    const char *date = NULL;
    const struct usage usage = {
        .command = "osfilter nodes",
        .operands = "PATH...",
        .description =
            "Reports each node's OS, architecture, distribution and version, and counts them.\n"
            "A PATH is a YAML or JSON file, a folder, or - for standard input. Gardener's "
            "Machines,\n"
            "MachineClasses and CloudProfiles are used if they are there. Exits with 1 if a "
            "node's labels\n"
            "are missing or wrong, its image has expired, or its platform is not in --platforms.\n",
        .examples = "  kubectl get nodes -o json | osfilter nodes -\n"
                    "  osfilter nodes --now 2027-01-01 nodes.yaml machines.yaml profile.yaml\n",
        .flags = { (struct flag[]){
            { "output", "text|wide|json", "the format", 'o', .string = &survey.output },
            { "now", "YYYY-MM-DD", "classify images as on this date", .string = &date },
            { "allow-empty", NULL, "finding no node is no error", .on = &survey.allow_empty },
            { 0 },
        } },
    };
    if (!command_start(host, usage, WITH_PLATFORMS, argc, argv))
        return host->status;
    time_t now = time(NULL);
    if (date && (strlen(date) != strlen("YYYY-MM-DD") || !parse_time(text_of(date), &now))) {
        flags_complain(&usage, "--now takes a date as YYYY-MM-DD, not \"%s\"", date);
        return EXIT_BAD_INPUT;
    }

    if (!open_input(host, &usage, &survey.walk))
        return EXIT_BAD_INPUT;

    survey.list = host->platforms.is_assumed ? NULL : host->platforms.list;
    gardener_open(&survey.gardener, now);
    enum exit_status status = read_nodes(&survey, host->operands) && !is_input_cut_short(host)
                                  ? report(&survey)
                                  : EXIT_BAD_INPUT;
    gardener_close(&survey.gardener);
    json_decref(survey.nodes);
    host->lib.nodes_free(survey.reports.set);
    buffer_free(&survey.reports.fields);
    walk_free(&survey.walk);
    return status;
}
