/* The commands, and the start that they share. */
#ifndef CLI_COMMANDS_COMMAND_H
#define CLI_COMMANDS_COMMAND_H

#include "cli/input/walk.h"
#include "cli/registry/batch.h"
#include "cli/settings/file.h"
#include "cli/util/platforms.h"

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
    struct buffer neutral_labels;          /* osfilter_text, for `options` */
    struct buffer skipped_images;          /* the same */
    struct buffer tolerated_architectures; /* the same */
    struct cluster_platforms platforms;
    bool reads_images;
    bool requires_images;
    struct registry_options registry_options;
    struct image_batch images;  /* open if `reads_images`; its set is in `options` */
    osfilter_images *no_images; /* see list_unread_images() */
    struct operands operands;
    struct settings settings;
    struct settings_file settings_file;
    /* Set it, or leave it NULL. What it reads yields to the flags, and outweighs the file. */
    bool (*read_settings)(struct host *host, const struct usage *usage);
    void *context;                                 /* for that */
    struct live *live;                             /* NULL unless this is `kubectl osfilter` */
    const struct cluster_command *cluster_command; /* the one that it runs */
    enum exit_status status; /* to exit with, when command_start() says to stop */
};

/* The flags that commands share, to be joined with |. */
enum shared_flags {
    WITHOUT_GUESS = 0,
    WITH_GUESS = 1,            /* --default-os and --neutral-label */
    WITH_IMAGES = 2,           /* --images, the flags on how they are judged, and the registry's */
    WITH_REGISTRY = 4,         /* the registry's flags, for a command that always reads images */
    WITH_PLATFORMS = 8,        /* --platforms; call platforms_take_nodes() once the input is read */
    WITH_REQUIRED_IMAGES = 16, /* --require-images */
    WITH_SETTINGS = 32,        /* --config, and the file of settings; see is_of_any_command() */
};

#define SETTINGS_HELP \
    "A flag that is not given is taken from its key in the nearest " SETTINGS_FILE ".\n"

/* Makes the shared flags the usage's last list, parses them all, reads the settings, loads the
 * plugin, and opens the batch of images if they are to be read.
 * False if the command should return `host->status`. */
bool command_start(struct host *host, struct usage usage, unsigned shared_flags, int argc,
                   char **argv);
void host_release(struct host *host);

/* With --images=false, puts an empty set in the options, with which the library lists a pod's images
 * and judges none. */
void list_unread_images(struct host *host);

/* False if an image could not be read, unless --require-images=false. main() then says which, and
 * exits with 2, so a command asks only if it would write something. */
static inline bool has_required_images(const struct host *host)
{
    return !host->requires_images || host->images.unread_count == 0;
}

/* Complains if the command was given no operand. */
bool require_paths(const struct host *host, const struct usage *usage);

/* Gives the walk the cluster, for `kubectl osfilter`, and otherwise requires paths. */
bool open_input(struct host *host, const struct usage *usage, struct walk *walk);

/* Whether the cluster was read only in part. That has had its complaint, and gets no report. */
bool is_input_cut_short(const struct host *host);

/* flags_parse() for `kubectl osfilter`, with kubectl's flags. If the arguments name another command,
 * it fails in silence and unsets `cluster_command`. */
enum parsed parse_for_cluster(struct host *host, struct usage usage, int argc, char **argv);

struct flag plugin_flag(struct host *host);
struct flag exclude_flag(struct walk *walk);

/* Whether it is one of the command's own, which it shares with no other. */
bool check_has_flag(struct text name);
bool pin_has_flag(struct text name);
bool plan_has_flag(struct text name);

/* argv[0] is the command's name. */
enum exit_status filter_command(struct host *host, int argc, char **argv);
enum exit_status check_command(struct host *host, int argc, char **argv);
enum exit_status pin_command(struct host *host, int argc, char **argv);
enum exit_status plan_command(struct host *host, int argc, char **argv);
enum exit_status image_command(struct host *host, int argc, char **argv);
enum exit_status pods_command(struct host *host, int argc, char **argv);
enum exit_status nodes_command(struct host *host, int argc, char **argv);
enum exit_status extender_command(struct host *host, int argc, char **argv);
enum exit_status webhook_command(struct host *host, int argc, char **argv);
enum exit_status kubectl_command(struct host *host, int argc, char **argv);

#endif
