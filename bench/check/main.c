/* osfilter-bench-check: the whole of `osfilter check`, from its start to its last byte of output,
 * against a loop that takes libyaml's events from the same file and does nothing with them. */
#include <errno.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>
#include <yaml.h>

#include "cli/util/flags.h"
#include "cli/util/table.h"
#include "cli/util/terminal.h"
#include "workloads.h"

enum {
    MOST_ROUNDS = 15,
    FEW_ROUNDS = 3,
};

static const char *const formats[] = { "text", "json" };

struct trial {
    size_t errors;
    FILE *input;
    double baseline[MOST_ROUNDS];
    double ours[COUNT_OF(formats)][MOST_ROUNDS];
    long peak_kib[COUNT_OF(formats)];
};

static double seconds_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static bool time_libyaml(FILE *input, double *seconds)
{
    rewind(input);
    double start = seconds_now();
    yaml_parser_t parser;
    if (!yaml_parser_initialize(&parser))
        return complain("out of memory");
    yaml_parser_set_input_file(&parser, input);
    bool has_ended = false;
    for (yaml_event_t event; !has_ended && yaml_parser_parse(&parser, &event);) {
        has_ended = event.type == YAML_STREAM_END_EVENT;
        yaml_event_delete(&event);
    }
    yaml_parser_delete(&parser);
    *seconds = seconds_now() - start;
    return has_ended || complain("libyaml refused the workloads");
}

/* Both formats give an error a line of its own. */
static size_t count_errors(FILE *report)
{
    char *line = NULL;
    size_t capacity = 0, errors = 0;
    for (rewind(report); getline(&line, &capacity, report) > 0;)
        errors += strstr(line, ": error: ") || strstr(line, "\"severity\":\"error\"");
    free(line);
    return errors;
}

static bool time_check(struct trial *trial, size_t format, size_t round)
{
    const char *const argv[] = {
        PROGRAM, "check", "--images=false", "--default-os", "linux", "-o", formats[format],
        "-",     NULL,
    };
    FILE *report = tmpfile();
    if (!report)
        return complain("cannot make a temporary file: %s", strerror(errno));
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, fileno(trial->input), STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, fileno(report), STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, fileno(report), STDERR_FILENO);
    lseek(fileno(trial->input), 0, SEEK_SET);

    pid_t pid;
    int how = 0;
    struct rusage usage = { 0 };
    double start = seconds_now();
    bool has_run = posix_spawn(&pid, PROGRAM, &actions, NULL, (char *const *)argv, environ) == 0 &&
                   wait4(pid, &how, 0, &usage) == pid;
    trial->ours[format][round] = seconds_now() - start;
    trial->peak_kib[format] = usage.ru_maxrss;

    bool is_right =
        has_run && WIFEXITED(how) && WEXITSTATUS(how) == 1 && count_errors(report) == trial->errors;
    posix_spawn_file_actions_destroy(&actions);
    fclose(report);
    return is_right || complain("osfilter check did not report the errors that were planted");
}

static int ascending(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double median(double *seconds, size_t rounds)
{
    qsort(seconds, rounds, sizeof *seconds, ascending);
    return seconds[rounds / 2];
}

static void put_figure(struct table *table, double value, int decimals, const char *unit)
{
    char figure[64];
    snprintf(figure, sizeof figure, "%.*f%s", decimals, value, unit);
    table_cell(table, text_of(figure));
}

static bool bench_workloads(size_t count, size_t rounds, struct table *table)
{
    struct trial trial = { .input = tmpfile() };
    if (!trial.input)
        return complain("cannot make a temporary file: %s", strerror(errno));
    trial.errors = write_workloads(trial.input, count);
    double megabytes = (double)ftell(trial.input) / 1e6;

    /* In turns, so that all meet the same machine. */
    bool is_fine = true;
    for (size_t round = 0; is_fine && round < rounds; round++) {
        is_fine = time_libyaml(trial.input, &trial.baseline[round]);
        for (size_t i = 0; is_fine && i < COUNT_OF(formats); i++)
            is_fine = time_check(&trial, i, round);
    }
    fclose(trial.input);

    for (size_t i = 0; is_fine && i < COUNT_OF(formats); i++) {
        double ours = median(trial.ours[i], rounds), baseline = median(trial.baseline, rounds);
        table_count(table, count);
        put_figure(table, megabytes, 1, " MB");
        table_cell(table, text_of(formats[i]));
        put_figure(table, ours * 1e3, 0, " ms");
        put_figure(table, baseline * 1e3, 0, " ms");
        put_figure(table, ours / baseline, 2, "x");
        put_figure(table, ours * 1e6 / (double)count, 1, " µs");
        put_figure(table, (double)trial.peak_kib[i] / 1024, 1, " MiB");
        table_end_row(table);
    }
    return is_fine;
}

int main(int argc, char **argv)
{
    bool is_quick = false;
    const struct usage usage = {
        .command = "osfilter-bench-check",
        .description = "Times osfilter check against libyaml's bare parse of the same workloads.\n",
        .examples = "  osfilter-bench-check\n",
        .flags = { (struct flag[]){
            { "quick", NULL, "a hundredth of the workloads, to see that it runs", .on = &is_quick },
            { 0 },
        } },
    };
    struct operands none;
    enum parsed parsed = flags_parse(&usage, argc, argv, &none);
    if (parsed != PARSED)
        return parsed == PARSED_HELP ? 0 : 2;

    struct table table = { 0 };
    struct buffer out = { 0 };
    size_t count = is_quick ? 100 : 10000;
    table_row(&table, (const char *[]){ "WORKLOADS", "INPUT", "OUTPUT", "CHECK", "LIBYAML", "RATIO",
                                        "EACH", "PEAK-MEMORY", NULL });
    bool is_fine = bench_workloads(count, MOST_ROUNDS, &table) &&
                   bench_workloads(10 * count, FEW_ROUNDS, &table);
    table_finish(&table, &out);
    return print_buffer(&out) && is_fine ? 0 : 2;
}
