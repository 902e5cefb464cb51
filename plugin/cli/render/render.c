#include "cli/render/render.h"

#include <ftw.h>
#include <sched.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/input/reader.h"
#include "cli/render/process.h"
#include "cli/util/memory.h"
#include "cli/util/tree.h"

/* What all the renders of one run share. */
struct workshop {
    json_t *trees;
    char folder[PATH_MAX]; /* a temporary one; empty if it cannot be made */
    char programs[RENDERERS][PATH_MAX];
    struct buffer path, home; /* as variables */
};

/* ---- The workshop ---------------------------------------------------------------------------- */

static bool is_outside(const struct workshop *shop, const char *path)
{
    char real_path[PATH_MAX];
    return realpath(path, real_path) && !is_within_any(real_path, shop->trees);
}

/* Leaves out of the PATH what is relative or in the tree. */
static void find_programs(struct workshop *shop)
{
    static const char *const names[RENDERERS] = { [KUSTOMIZE] = "kubectl", [HELM] = "helm" };

    const char *variable = getenv("PATH"), *lead = "";
    buffer_puts(&shop->path, "PATH=");
    for (struct text rest = text_of(variable ? variable : ""); rest.len > 0;) {
        char path[PATH_MAX];
        const struct text folder = text_take_part(&rest, ":");
        if (!text_starts_with(folder, "/") || !path_exists(path, folder, ".") ||
            !is_outside(shop, path))
            continue;
        buffer_printf(&shop->path, "%s%.*s", lead, TEXT_ARGS(folder));
        lead = ":";
        for (size_t i = 0; i < RENDERERS; i++)
            if (!shop->programs[i][0] && path_join(path, folder, text_of(names[i])) &&
                access(path, X_OK) == 0 && is_regular_file(path) && is_outside(shop, path))
                memcpy(shop->programs[i], path, sizeof path);
    }
}

static void workshop_open(struct workshop *shop)
{
    char path[PATH_MAX];
    const char *temporary = getenv("TMPDIR"), *home = getenv("HOME");
    if (!path_join(path, text_of(temporary && temporary[0] ? temporary : "/tmp"),
                   text_of("osfilter-XXXXXX")) ||
        !mkdtemp(path) || !realpath(path, shop->folder))
        shop->folder[0] = '\0';
    /* A version manager's shim finds the real program from there. */
    buffer_printf(&shop->home, "HOME=%s", home ? home : shop->folder);
    find_programs(shop);
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *place)
{
    (void)status, (void)type, (void)place;
    remove(path);
    return 0;
}

static void workshop_close(struct workshop *shop)
{
    if (shop->folder[0])
        nftw(shop->folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
    buffer_free(&shop->path);
    buffer_free(&shop->home);
}

/* ---- One render ------------------------------------------------------------------------------ */

/* A kustomization around the user's, which asks for each object's origin. kustomize refuses a
 * folder's absolute path, so the way to it climbs to the root. */
static bool write_wrapper(const char *wrapper, const char *folder)
{
    char path[PATH_MAX];
    struct buffer way = { 0 }, quoted = { 0 };
    for (const char *at = wrapper; *at; at++)
        buffer_puts(&way, *at == '/' ? "../" : "");
    buffer_puts(&way, folder + (folder[0] == '/'));
    buffer_put_quoted(&quoted, buffer_text(&way));
    FILE *file =
        path_join(path, text_of(wrapper), text_of("kustomization.yaml")) ? fopen(path, "we") : NULL;
    if (file)
        fprintf(file, "resources: [%s]\nbuildMetadata: [originAnnotations]\n",
                buffer_string(&quoted));
    buffer_free(&way);
    buffer_free(&quoted);
    return file && fclose(file) == 0;
}

bool render_origin(const struct render *render, struct text annotation, char real_path[PATH_MAX])
{
    char path[PATH_MAX];
    bool is_found = false;
    struct reader reader;
    reader_open_text(&reader, "", annotation);
    if (reader_next(&reader)) {
        struct source source;
        const struct span root = document_root(&reader.document);
        source_open(&source, root.data, root.len);
        /* It climbs to the root, as the wrapper does. A patch may have written anything there. */
        is_found = path_join(path, text_of(""), span_member_string(&source, root, "path")) &&
                   realpath(path, real_path) &&
                   json_is_true(json_object_get(render->files, real_path));
        source_close(&source, NULL);
    }
    reader_close_quietly(&reader);
    return is_found;
}

static enum hindrance start_render(struct workshop *shop, const struct recipe *recipe, size_t slot,
                                   struct process *process)
{
    char *program = shop->programs[recipe->renderer],
         *folder = (char *)json_string_value(recipe->folder);
    const bool is_chart = recipe->renderer == HELM;
    if (is_chart && chart_has_outward_link(recipe, shop->trees))
        return HAS_OUTWARD_LINK;
    if (!program[0])
        return is_chart ? LACKS_HELM : LACKS_KUBECTL;

    char room[PATH_MAX];
    if (!shop->folder[0] || snprintf(room, sizeof room, "%s/%zu", shop->folder, slot) >= PATH_MAX)
        return CANNOT_START;
    mkdir(room, S_IRWXU);
    const char *const environment[] = {
        buffer_string(&shop->path),
        buffer_string(&shop->home),
        /* None of the user's clusters, default flags, plugins, repositories or logins. */
        "KUBECONFIG=/dev/null",
        "KUBERC=off",
        "HELM_CACHE_HOME=.",
        "HELM_CONFIG_HOME=.",
        "HELM_DATA_HOME=.",
        /* Should a remote reference have gone unnoticed, it is still not fetched. */
        "GIT_ALLOW_PROTOCOL=none",
        "HTTP_PROXY=127.0.0.1:0",
        "HTTPS_PROXY=127.0.0.1:0",
        /* Each has one processor, so more threads would only cost time. */
        "GOMAXPROCS=1",
        NULL,
    };
    /* A schema may have remote references. */
    const char *const helm[] = { program, "template", "--skip-schema-validation", folder, NULL };
    const char *const kubectl[] = { program, "kustomize", room, NULL };
    return (is_chart || write_wrapper(room, folder)) && !memory_has_run_out() &&
                   process_start(process, (char *const *)(is_chart ? helm : kubectl),
                                 (char *const *)environment, room)
               ? NO_HINDRANCE
               : CANNOT_START;
}

/* The errors may quote a Secret, and so go no further. */
static enum hindrance hindrance_of(const struct recipe *recipe, const struct process *process)
{
    static const enum hindrance by_end[] = {
        [PROCESS_SUCCEEDED] = NO_HINDRANCE,
        [PROCESS_FAILED] = RENDERER_FAILS,
        [PROCESS_TOOK_TOO_LONG] = TAKES_TOO_LONG,
        [PROCESS_WROTE_TOO_MUCH] = MAKES_TOO_MUCH,
    };

    return recipe->renderer == HELM && process->end == PROCESS_FAILED
               ? chart_hindrance(buffer_text(&process->written[ERRORS]))
               : by_end[process->end];
}

/* ---- All of them ----------------------------------------------------------------------------- */

static size_t processor_count(void)
{
    cpu_set_t set;
    return sched_getaffinity(0, sizeof set, &set) == 0 ? (size_t)CPU_COUNT(&set) : MOST_PROCESSES;
}

static size_t running_count(const struct process *processes, size_t count)
{
    size_t running = 0;
    for (size_t i = 0; i < count; i++)
        running += processes[i].pid != 0;
    return running;
}

/* Those that have ended wait in a ring for their turn, which bounds the output that is held. */
static void run_in_order(struct workshop *shop, struct render **all, size_t count,
                         void (*take)(struct render *, struct buffer *, void *), void *context)
{
    struct process ring[MOST_PROCESSES] = { 0 };
    const size_t at_once = processor_count(),
                 size = 4 * at_once < MOST_PROCESSES ? 4 * at_once : MOST_PROCESSES;
    for (size_t started = 0, taken = 0;
         taken < count && !is_interrupted() && !memory_has_run_out();) {
        struct process *next = &ring[taken % size];
        if (started < count && started < taken + size && running_count(ring, size) < at_once) {
            const size_t slot = started % size;
            struct render *render = all[started++];
            if (!render->hindrance)
                render->hindrance = start_render(shop, render->recipe, slot, &ring[slot]);
        } else if (next->pid) {
            processes_attend(ring, size);
        } else {
            struct render *render = all[taken++];
            if (!render->hindrance)
                render->hindrance = hindrance_of(render->recipe, next);
            take(render, &next->written[OUTPUT], context);
            process_release(next);
        }
    }
    for (size_t i = 0; i < size; i++)
        process_release(&ring[i]);
}

void renders_run(const struct renders *renders, bool (*is_wanted)(const struct render *, void *),
                 void (*take)(struct render *, struct buffer *output, void *), void *context)
{
    struct buffer wanted = { 0 };
    for (size_t i = 0; i < render_count(renders); i++)
        if (is_wanted(render_at(renders, i), context))
            buffer_append(&wanted, &(struct render *){ render_at(renders, i) }, sizeof(void *));
    if (wanted.len == 0)
        return;

    const sigset_t held = interruptions_hold();
    struct workshop shop = { renders->trees };
    workshop_open(&shop);
    run_in_order(&shop, BUFFER_ITEMS(&wanted, struct render *), BUFFER_COUNT(&wanted, void *), take,
                 context);
    workshop_close(&shop);
    buffer_free(&wanted);
    interruptions_release(&held);
}
