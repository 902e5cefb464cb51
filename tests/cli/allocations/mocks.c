#include "mocks.h"

#include <arpa/inet.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <sys/un.h>
#include <unistd.h>

#include "support/files.h"
#include "support/require.h"
#include "support/test_strings.h"

static const char *served_index;

/* A registry with one index, which asks for a login. It ends with the test's process, and allocates
 * nothing, or it would take the failure that is meant for the command. */
static void *serve(void *listener)
{
    for (int client; (client = accept(*(int *)listener, NULL, NULL)) >= 0; close(client)) {
        char request[4096] = "";
        recv(client, request, sizeof request - 1, 0);
        const bool is_refused = strstr(request, "/refused/");
        const int status = !strstr(request, "Basic YTpi") ? 401 : is_refused ? 412 : 200;
        const char *body = is_refused ? "{\"message\": \"not\\u0020signed\"}" : served_index;
        dprintf(client, "HTTP/1.0 %d \r\nWWW-Authenticate: Basic\r\n\r\n%s", status,
                request[0] == 'G' ? body : "");
    }
    return NULL;
}

char mirror[64];

void start_registry(void)
{
    static int listener;
    struct sockaddr_in address = { AF_INET, .sin_addr = { htonl(INADDR_LOOPBACK) } };
    socklen_t size = sizeof address;
    pthread_t thread;
    served_index = lasting(read_file(DEMO("registry/v2/app/manifests/1"), NULL));
    listener = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    require(bind(listener, (struct sockaddr *)&address, size) == 0 && listen(listener, 8) == 0);
    require(getsockname(listener, (struct sockaddr *)&address, &size) == 0);
    require(pthread_create(&thread, NULL, serve, &listener) == 0 && pthread_detach(thread) == 0);
    snprintf(mirror, sizeof mirror, "127.0.0.1=http://127.0.0.1:%d", ntohs(address.sin_port));
    write_file("config.json", requoted(CONFIG(":%d"), ntohs(address.sin_port)));
}

#define LIST(kind, more, item)                                                                   \
    "{\"kind\": \"" kind "List\", \"metadata\": {\"continue\": \"" more "\"}, \"items\": [" item \
    "]}"
#define NAMED "\"metadata\": {\"name\": \"a\", \"namespace\": \"a\""

/* What is behind `kubectl proxy`. It too allocates nothing. */
static void *serve_api(void *listener)
{
    static const char *const answers[][2] = {
        { "/log?", "exec /app: exec format error" },
        { "/apis ",
          "{\"kind\": \"A\", \"groups\": [{\"versions\": [{\"groupVersion\": \"a.io/v1\"}]}]}" },
        { "/v1 ", "{\"kind\": \"A\", \"resources\": [{\"name\": \"ws\", \"kind\": \"W\", "
                  "\"namespaced\": true}]}" },
        { "/ws?", LIST("W", "", "{" NAMED "}}") },
        { "/nodes?", LIST("Node", "", "{" NAMED "}}") },
        { "continue=", LIST("Pod", "", "") },
        { "/pods?",
          LIST("Pod", "more",
               "{" NAMED ", \"ownerReferences\": [{\"kind\": \"W\", \"name\": \"a\"}]}, \"spec\": "
               "{\"nodeName\": \"a\"}, \"status\": {\"containerStatuses\": [{\"name\": \"a\", "
               "\"state\": {\"terminated\": {\"reason\": \"Error\", \"exitCode\": 1}}}]}}") },
        { "", "" },
    };

    for (int client; (client = accept(*(int *)listener, NULL, NULL)) >= 0; close(client)) {
        char request[4096] = "", response[1024];
        size_t i = 0;
        recv(client, request, sizeof request - 1, 0);
        while (!strstr(request, answers[i][0]))
            i++;
        snprintf(response, sizeof response, "HTTP/1.0 200 \r\nContent-Length: %zu\r\n\r\n%s",
                 strlen(answers[i][1]), answers[i][1]);
        send(client, response, strlen(response), MSG_NOSIGNAL);
    }
    return NULL;
}

void start_api(void)
{
    static int listener;
    const struct sockaddr_un address = { AF_UNIX, "api" };
    pthread_t thread;
    listener = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    require(bind(listener, (const struct sockaddr *)&address, sizeof address) == 0 &&
            listen(listener, 8) == 0);
    require(pthread_create(&thread, NULL, serve_api, &listener) == 0 &&
            pthread_detach(thread) == 0);
}
