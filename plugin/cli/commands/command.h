/* The commands, and the start that they share. */
#ifndef CLI_COMMANDS_COMMAND_H
#define CLI_COMMANDS_COMMAND_H

#include "cli/util/flags.h"
#include "cli/util/loader.h"

enum exit_status {
    EXIT_FINE = 0,
    EXIT_NO = 1, /* no node fits, findings, or node problems */
    EXIT_BAD_INPUT = 2,
};

/* main() owns this, and releases it once the command has returned. */
struct host {
    const char *plugin_path;
    struct plugin lib;
    osfilter_options options;
    struct buffer neutral_labels; /* osfilter_text, for `options` */
    struct operands operands;
    enum exit_status status; /* to exit with, when command_start() says to stop */
};

enum guessing {
    WITHOUT_GUESS,
    WITH_GUESS, /* takes --default-os and --neutral-label */
};

/* Makes the shared flags the usage's last list, parses them all, and loads the plugin.
 * False if the command should return `host->status`. */
bool command_start(struct host *host, struct usage usage, enum guessing guessing, int argc,
                   char **argv);
void host_release(struct host *host);

/* Complains if the command was given no operand. */
bool require_paths(const struct host *host, const struct usage *usage);

struct flag plugin_flag(struct host *host);

/* argv[0] is the command's name. */
enum exit_status filter_command(struct host *host, int argc, char **argv);
enum exit_status check_command(struct host *host, int argc, char **argv);
enum exit_status pin_command(struct host *host, int argc, char **argv);
enum exit_status nodes_command(struct host *host, int argc, char **argv);
enum exit_status extender_command(struct host *host, int argc, char **argv);
enum exit_status webhook_command(struct host *host, int argc, char **argv);

#endif
