#include "support/isolation.h"

#include <stdlib.h>

#include "support/require.h"

/* Every host but loopback is reached through the proxy, and libcurl refuses this one's scheme. */
#define NO_WAY_OUT "offline://127.0.0.1:0"
/* Not even root can make this. */
#define NO_FILE "/dev/null/absent"

__attribute__((constructor)) void isolate_environment(void)
{
    static const char *const unset[] = {
        "HTTP_PROXY", "HTTPS_PROXY", "NO_PROXY", "no_proxy", "DOCKER_AUTH_CONFIG", NULL,
    };
    static const char *const set[][2] = {
        { "http_proxy", NO_WAY_OUT },    { "https_proxy", NO_WAY_OUT },
        { "RES_OPTIONS", "attempts:0" }, /* glibc then asks no name server */
        { "DOCKER_CONFIG", NO_FILE },    { "REGISTRY_AUTH_FILE", NO_FILE },
        { "XDG_CACHE_HOME", NO_FILE },   { NULL },
    };
    for (size_t i = 0; unset[i]; i++)
        require(unsetenv(unset[i]) == 0);
    for (size_t i = 0; set[i][0]; i++)
        require(setenv(set[i][0], set[i][1], 1) == 0);
}
