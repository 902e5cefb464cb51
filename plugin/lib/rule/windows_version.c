#include "lib/rule/windows_version.h"

#include <stdio.h>

#include "common/windows_build.h"

#define AS_VERSION(build, ...) WINDOWS_10(build),

const windows_version server_builds[SERVER_BUILD_COUNT] = { SERVER_BUILDS(AS_VERSION) };

windows_version windows_version_of(struct text text)
{
    struct text build = windows_build(text);
    if (!build.data || build.data != text.data)
        return 0;

    uint64_t numbers[3] = { 0 }, *number = numbers;
    for (size_t i = 0; i < build.len; i++) {
        if (build.data[i] == '.')
            number++;
        else
            *number = *number * 10 + (uint64_t)(build.data[i] - '0');
        if (*number > UINT16_MAX)
            return 0;
    }
    return numbers[0] << 48 | numbers[1] << 32 | numbers[2];
}

struct text windows_version_name(windows_version version, char room[WINDOWS_VERSION_SIZE])
{
    for (size_t i = 0; i < SERVER_BUILD_COUNT; i++)
        if (version == server_builds[i])
            return text_of(server_build_names[i]);
    snprintf(room, WINDOWS_VERSION_SIZE, "%hu.%hu.%hu", (uint16_t)(version >> 48),
             (uint16_t)(version >> 32), (uint16_t)version);
    return text_of(room);
}

/* As containerd's platform_windows_compat.go: from Server 2022 on, a node also runs the images of
 * the releases between that one and its own. */
bool windows_version_fits(windows_version image, windows_version node)
{
    if (!image || !node || image == node)
        return true;
    return image >> 32 == node >> 32 && image >= WINDOWS_10(20348) && image < node;
}
