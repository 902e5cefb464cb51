/* A registry and an API server, on threads of the process whose allocations fail. */
#ifndef CLI_ALLOCATIONS_MOCKS_H
#define CLI_ALLOCATIONS_MOCKS_H

#define DEMO(name) (SOURCE_DIR "/docs/demo/" name)
#define IMAGE "127.0.0.1/app:1"
#define CONFIG(port) \
    "{'auths': {'127.0.0.1" port "': {'auth': 'YTpi'}, '*.0.0.1': {'auth': 'YTpj'}}}"

extern char mirror[64]; /* for --registry-mirror */

/* Writes its login to config.json. */
void start_registry(void);

/* On the socket "api". */
void start_api(void);

#endif
