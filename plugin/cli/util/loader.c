#include "cli/util/loader.h"

#include <dlfcn.h>
#include <errno.h>
#include <libgen.h>
#include <stdlib.h>
#include <unistd.h>

#include "cli/util/terminal.h"

static bool find_library(struct buffer *found, const char *path)
{
    if (!path)
        path = getenv("OSFILTER_PLUGIN");
    if (path && path[0]) {
        /* dlopen would search the system's folders for a bare name. */
        buffer_printf(found, "%s%s", strchr(path, '/') ? "" : "./", path);
        return true;
    }

    char *program = realpath("/proc/self/exe", NULL);
    if (!program)
        return complain("cannot find the plugin, since /proc/self/exe is unreadable: %s; "
                        "name it with --plugin",
                        strerror(errno));
    buffer_printf(found, "%s/%s", dirname(program), PLUGIN_FROM_PROGRAM);
    free(program);
    return true;
}

/* ISO C has no cast from an object pointer to a function pointer. */
static bool resolve(void *handle, const char *name, void *function)
{
    void *address = dlsym(handle, name);
    memcpy(function, &address, sizeof address);
    return address != NULL;
}

bool plugin_load(struct plugin *plugin, const char *path)
{
    *plugin = (struct plugin){ 0 };
    if (!find_library(&plugin->path, path))
        return false;
    path = buffer_string(&plugin->path);

    if (access(path, R_OK) != 0)
        return complain("the plugin is missing: %s: %s; name it with --plugin or OSFILTER_PLUGIN",
                        path, strerror(errno));
    plugin->handle = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    if (!plugin->handle)
        return complain("the plugin cannot be loaded: %s", dlerror());
    if (!resolve(plugin->handle, "osfilter_abi_version", &plugin->abi_version))
        return complain("%s is not an osfilter plugin: it has no osfilter_abi_version", path);

    uint32_t version = plugin->abi_version();
    if (version >> 16 != OSFILTER_ABI_MAJOR ||
        version < (OSFILTER_ABI_MAJOR << 16 | OSFILTER_ABI_MINOR))
        return complain("the plugin is incompatible: %s has ABI %u.%u, and this program needs "
                        "%d.%d or a later %d.x",
                        path, version >> 16, version & 0xFFFF, OSFILTER_ABI_MAJOR,
                        OSFILTER_ABI_MINOR, OSFILTER_ABI_MAJOR);

#define ENTRY(name) { "osfilter_" #name, &plugin->name },
    const struct {
        const char *name;
        void *function;
    } entries[] = { PLUGIN_FUNCTIONS(ENTRY) };
    for (size_t i = 0; i < COUNT_OF(entries); i++)
        if (!resolve(plugin->handle, entries[i].name, entries[i].function))
            return complain("the plugin is incomplete: %s has no %s", path, entries[i].name);
    return true;
}

void plugin_unload(struct plugin *plugin)
{
    if (plugin->handle)
        dlclose(plugin->handle);
    buffer_free(&plugin->path);
    *plugin = (struct plugin){ 0 };
}
