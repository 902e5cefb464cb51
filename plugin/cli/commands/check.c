/* osfilter check: findings for each workload in the user's manifests. */
#include "cli/check/fix.h"
#include "cli/check/print.h"
#include "cli/commands/command.h"
#include "cli/inventory/collect.h"
#include "cli/util/terminal.h"

struct settings {
    const char *output;
    const char *fail_on;
    struct buffer ignored; /* const char * */
    bool fix;
    bool allow_empty;
    bool force_exclude;
    bool hides_places;
};

static bool read_ignored_rules(struct inventory *inventory, const struct usage *usage,
                               const struct buffer *lists)
{
    for (size_t i = 0; i < BUFFER_COUNT(lists, const char *); i++) {
        struct text list = text_of(BUFFER_ITEMS(lists, const char *)[i]), name;
        while (next_rule_name(&list, &name)) {
            if (!rule_named(inventory->lib, name))
                return flags_complain(usage, "--ignore takes a rule, not \"%.*s\"",
                                      TEXT_ARGS(name));
            inventory->ignored_rules |= rule_named(inventory->lib, name);
        }
    }
    return true;
}

static bool print_report(const struct inventory *inventory, const struct settings *settings)
{
    const char *output = settings->output;
    if (strcmp(output, "text") == 0)
        return print_check_text(inventory, !settings->hides_places);
    tell_what_was_not_judged(inventory);
    return strcmp(output, "json") == 0 ? print_check_json(inventory) : print_check_sarif(inventory);
}

static enum exit_status check(const struct host *host, struct inventory *inventory,
                              const struct settings *settings)
{
    const struct collect_options options = { .as_found = settings->force_exclude,
                                             .will_fix = settings->fix };
    if (!collect(inventory, host->operands, options))
        return EXIT_BAD_INPUT;
    bool is_fine = !settings->fix || (has_required_images(host)
                                          ? fix_files(inventory)
                                          : complain("fixed nothing, as an image cannot be read"));
    is_fine &= print_report(inventory, settings);

    struct totals totals = count_findings(inventory);
    if (!is_fine || inventory->walk.unreadable > 0)
        return EXIT_BAD_INPUT;
    if (totals.workloads == 0 && !settings->allow_empty) {
        complain("found no workload to check; if that is as it should be, give --allow-empty");
        return EXIT_BAD_INPUT;
    }
    bool fails_on_warning = strcmp(settings->fail_on, "warning") == 0;
    return totals.errors > 0 || (fails_on_warning && totals.warnings > 0) ? EXIT_NO : EXIT_FINE;
}

static void list_rules(struct buffer *out)
{
    struct plugin lib;
    const osfilter_rule *rule;
    if (plugin_load(&lib, NULL)) {
        buffer_puts(out, "\nRules, which the annotation " IGNORE_ANNOTATION " silences too:\n");
        for (size_t i = 0; (rule = rule_at(&lib, i)); i++)
            buffer_printf(out, "  %-21s%-9s%s\n", rule->name, severity_name(rule->is_error),
                          rule->summary);
    }
    plugin_unload(&lib);
}

enum exit_status check_command(struct host *host, int argc, char **argv)
{
    struct settings settings = { .output = "text", .fail_on = "error" };
    struct inventory inventory = { &host->lib, &host->options, .platforms = &host->platforms };
    const struct usage usage = {
        .command = "osfilter check",
        .operands = "PATH...",
        .description = "Finds workloads that could land on a platform that they cannot run on.\n"
                       "A PATH is a YAML or JSON file, a folder, or - for standard input. In a "
                       "folder, Helm templates\n"
                       "and kustomize patches are passed over. Exits with 1 on errors, and with 2 "
                       "if an image\n"
                       "cannot be read; --fix then writes nothing.\n",
        .describe_more = list_rules,
        .examples = "  osfilter check --default-os linux --fix deploy/\n"
                    "  helm template chart/ | osfilter check -\n"
                    "  osfilter check --platforms linux/amd64,linux/arm64 deploy/\n"
                    "  kubectl get all -A -o yaml | osfilter check -o json -\n",
        .flags = { (struct flag[]){
            { "output", "text|json|sarif", "the format", 'o', .string = &settings.output },
            { "fix", NULL, "write the missing nodeSelector into YAML files", .on = &settings.fix },
            { "fail-on", "error|warning", "the least finding that gives exit status 1",
              .string = &settings.fail_on },
            { "ignore", "RULE", "silence a rule; repeatable", .strings = &settings.ignored },
            { "exclude", "GLOB", "leave out the files and folders that match; repeatable",
              .strings = &inventory.walk.excludes },
            { "force-exclude", NULL, "pass over templates and patches even when they are named",
              .on = &settings.force_exclude },
            { "no-places", NULL, "leave FILE:LINE out of the text", .on = &settings.hides_places },
            { "allow-empty", NULL, "finding no workload is no error", .on = &settings.allow_empty },
            { 0 },
        } },
    };

    if (command_start(host, usage, WITH_GUESS | WITH_IMAGES | WITH_REQUIRED_IMAGES | WITH_PLATFORMS,
                      argc, argv) &&
        read_ignored_rules(&inventory, &usage, &settings.ignored) && require_paths(host, &usage)) {
        inventory.images = host->reads_images ? &host->images : NULL;
        host->status = check(host, &inventory, &settings);
    }
    inventory_free(&inventory);
    buffer_free(&settings.ignored);
    return host->status;
}
