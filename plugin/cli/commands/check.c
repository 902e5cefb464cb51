/* osfilter check: findings for each workload in the user's manifests. */
#include <libgen.h>

#include "cli/check/fix.h"
#include "cli/check/print.h"
#include "cli/commands/command.h"
#include "cli/inventory/collect.h"
#include "cli/util/terminal.h"

struct check_flags {
    const char *output;
    const char *fail_on;
    struct buffer ignored; /* const char * */
    bool fix;
    bool allow_empty;
    bool force_exclude;
    bool hides_places;
};

static bool read_ignored_rules(const struct host *host, const struct usage *usage,
                               const struct buffer *lists, rule_set *ignored)
{
    for (size_t i = 0; i < BUFFER_COUNT(lists, const char *); i++) {
        const char *value = BUFFER_ITEMS(lists, const char *)[i];
        struct text list = text_of(value), name;
        while (next_rule_name(&list, &name)) {
            if (!rule_named(&host->lib, name))
                return settings_complain(&host->settings, usage, value,
                                         "ignore takes a rule, not \"%.*s\"", TEXT_ARGS(name));
            *ignored |= rule_named(&host->lib, name);
        }
    }
    return true;
}

static bool print_report(const struct inventory *inventory, const struct check_flags *flags,
                         bool is_complete)
{
    const char *output = flags->output;
    if (strcmp(output, "text") == 0)
        return print_check_text(inventory, !flags->hides_places);
    if (strcmp(output, "sarif") == 0)
        tell_answer(inventory);
    tell_what_was_not_judged(inventory);
    return strcmp(output, "json") == 0 ? print_check_json(inventory)
                                       : print_check_sarif(inventory, is_complete);
}

/* A change of the settings bears on all that is beside and below them. */
static void widen_settings_to_folders(struct operands paths)
{
    for (size_t i = 0; i < paths.count; i++)
        if (strcmp(name_in_path(paths.items[i]), SETTINGS_FILE) == 0)
            paths.items[i] = dirname(paths.items[i]);
}

static enum exit_status check(const struct host *host, struct inventory *inventory,
                              const struct check_flags *flags)
{
    const struct collect_options options = { .as_found = flags->force_exclude,
                                             .will_fix = flags->fix };
    if (flags->force_exclude)
        widen_settings_to_folders(host->operands);
    if (!collect(inventory, host->operands, options))
        return EXIT_BAD_INPUT;
    bool is_fine = !flags->fix || (has_required_images(host)
                                       ? fix_files(inventory)
                                       : complain("fixed nothing, as an image cannot be read"));
    drop_witnesses(inventory);
    is_fine &= inventory->walk.unreadable == 0;
    is_fine &= print_report(inventory, flags, is_fine && has_required_images(host));

    struct totals totals = count_findings(inventory);
    if (!is_fine)
        return EXIT_BAD_INPUT;
    if (totals.workloads + totals.errors == 0 && !flags->allow_empty) {
        complain("found no workload to check; if that is as it should be, give --allow-empty");
        return EXIT_BAD_INPUT;
    }
    bool fails_on_warning = strcmp(flags->fail_on, "warning") == 0;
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

static struct flag_list own_flags(struct check_flags *flags, struct walk *walk)
{
    return (struct flag_list){ {
        { "output", "text|json|sarif", "the format", 'o', .string = &flags->output },
        { "fix", NULL, "write missing selectors into YAML files, and lift stale pins",
          .on = &flags->fix },
        { "fail-on", "error|warning", "the least finding that gives exit status 1",
          .string = &flags->fail_on },
        { "ignore", "RULE", "silence a rule; repeatable", .strings = &flags->ignored },
        exclude_flag(walk),
        { "force-exclude", NULL, "judge the named files as a run on their whole work tree would",
          .on = &flags->force_exclude },
        { "no-places", NULL, "leave FILE:LINE out of the text", .on = &flags->hides_places },
        { "allow-empty", NULL, "finding no workload is no error", .on = &flags->allow_empty },
    } };
}

bool check_has_flag(struct text name)
{
    return flags_find(own_flags(&(struct check_flags){ 0 }, &(struct walk){ 0 }).flags, name);
}

/* Which of the command's own flags the word is, if any. Sets whether the next word is its value. */
static const struct flag *own_flag_in(const struct flag *own, const char *word, bool *takes_next)
{
    struct text rest = text_of(word);
    const bool is_output = text_starts_with(rest, "-o");
    const struct text typed = text_take_part(&rest, "=");
    const struct flag *flag = is_output ? flags_find(own, text_of("output"))
                              : text_starts_with(typed, "--")
                                  ? flags_find(own, (struct text){ typed.data + 2, typed.len - 2 })
                                  : NULL;
    *takes_next = flag && flag->value && (is_output ? !word[2] : !strchr(word, '='));
    return flag;
}

static void put_words(struct buffer *out, char **words, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        buffer_putc(out, ' ');
        put_shell_word(out, words[i]);
    }
}

/* For the commands that hints give. Those read a pipe, which is empty if the render fails. */
static void keep_flags(struct inventory *inventory, const struct flag *own, char **words,
                       char **end)
{
    static const char *const left_out[] = { "fix", "exclude", "force-exclude", "allow-empty" };

    for (bool takes_next; words < end && strcmp(*words, "--") != 0; words += 1 + takes_next) {
        const struct flag *flag = own_flag_in(own, *words, &takes_next);
        bool is_kept = true;
        for (size_t i = 0; flag && i < COUNT_OF(left_out); i++)
            is_kept &= strcmp(flag->name, left_out[i]) != 0;
        if (is_kept)
            put_words(&inventory->check_flags, words, 1U + takes_next);
        if (!flag)
            put_words(&inventory->pin_flags, words, 1);
    }
}

enum exit_status check_command(struct host *host, int argc, char **argv)
{
    struct check_flags flags = { .output = "text", .fail_on = "error", .hides_places = host->live };
    struct inventory inventory = { &host->lib, &host->options, .platforms = &host->platforms };
    const struct flag_list own = own_flags(&flags, &inventory.walk);
    const struct usage usage = {
        .command = "osfilter check",
        .operands = "PATH...",
        .description = "Finds workloads that could land on a platform that they cannot run on.\n"
                       "A PATH is a YAML or JSON file, a folder, or - for standard input. "
                       "Kustomizations and charts\n"
                       "are rendered, with the kubectl and helm on the PATH. Exits with 1 on "
                       "errors, and with 2 if\n"
                       "a file or an image cannot be read; --fix writes nothing for such an "
                       "image.\n" SETTINGS_HELP,
        .describe_more = list_rules,
        .examples = "  osfilter check --default-os linux --fix deploy/\n"
                    "  helm template -f prod.yaml chart/ | osfilter check -\n"
                    "  osfilter check --platforms linux/amd64,linux/arm64 deploy/\n"
                    "  kubectl get all -A -o yaml | osfilter check -o json -\n",
        .flags = { own.flags },
    };

    if (command_start(host, usage,
                      WITH_SETTINGS | WITH_GUESS | WITH_IMAGES | WITH_REQUIRED_IMAGES |
                          WITH_PLATFORMS,
                      argc, argv) &&
        read_ignored_rules(host, &usage, &flags.ignored, &inventory.ignored_rules) &&
        (!host->live || !flags.fix ||
         complain("--fix edits files, and cannot be used on a cluster")) &&
        open_input(host, &usage, &inventory.walk)) {
        inventory.images = host->reads_images ? &host->images : NULL;
        inventory.lists_images = strcmp(flags.output, "json") == 0;
        if (inventory.lists_images)
            list_unread_images(host);
        keep_flags(&inventory, own.flags, argv + 1, host->operands.items);
        host->status = check(host, &inventory, &flags);
    }
    inventory_free(&inventory);
    buffer_free(&flags.ignored);
    return host->status;
}
