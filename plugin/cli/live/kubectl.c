#include "cli/live/kubectl.h"

#include <argz.h>
#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cli/input/reader.h"
#include "cli/util/terminal.h"
#include "cli/util/tree.h"

static const struct flag login_flags[LOGIN_FLAG_COUNT] = {
    { "cluster", "NAME", "the kubeconfig's cluster to use" },
    { "user", "NAME", "the kubeconfig's user to use" },
    { "as", "USER", "act as this user" },
    { "as-group", "GROUP", "act as this group; repeatable" },
    { "as-uid", "UID", "act as this UID" },
    { "server", "URL", "the API server", 's' },
    { "token", "TOKEN", "log in with this bearer token" },
    { "client-certificate", "FILE", "log in with this certificate" },
    { "client-key", "FILE", "the key of that certificate" },
    { "certificate-authority", "FILE", "trust the API server from this CA" },
    { "tls-server-name", "NAME", "the name to expect in the API server's certificate" },
};

void kubectl_flags_init(struct kubectl_flags *flags)
{
    const struct flag own[] = {
        { "namespace", "NAME", "in place of the context's", 'n', .string = &flags->namespace },
        { "all-namespaces", NULL, "read every namespace", 'A', .on = &flags->is_everywhere },
        { "selector", "SELECTOR", "read only what has these labels", 'l',
          .string = &flags->selector },
        { "chunk-size", "COUNT", "the objects in a page; 500 by default",
          .string = &flags->chunk_size },
        { "request-timeout", "TIME", "the longest that a request may take, as in 30s",
          .string = &flags->request_timeout },
        { "kubeconfig", "FILE", "the kubeconfig to use", .string = &flags->kubeconfig },
        { "context", "NAME", "the kubeconfig's context to use", .string = &flags->context },
        { "insecure-skip-tls-verify", NULL, "do not verify the API server's certificate",
          .on = &flags->skips_verification },
    };
    _Static_assert(COUNT_OF(own) + LOGIN_FLAG_COUNT < COUNT_OF(flags->table), "a zero ends it");
    memcpy(flags->table, own, sizeof own);
    for (size_t i = 0; i < LOGIN_FLAG_COUNT; i++) {
        flags->table[COUNT_OF(own) + i] = login_flags[i];
        flags->table[COUNT_OF(own) + i].strings = &flags->login[i];
    }
}

void kubectl_flags_free(struct kubectl_flags *flags)
{
    for (size_t i = 0; i < LOGIN_FLAG_COUNT; i++)
        buffer_free(&flags->login[i]);
}

static void put_flag(struct buffer *words, const char *name, const char *value)
{
    if (value)
        buffer_printf(words, "--%s=%s%c", name, value, '\0');
}

void kubectl_put_login(const struct kubectl_flags *flags, struct buffer *words)
{
    put_flag(words, "kubeconfig", flags->kubeconfig);
    put_flag(words, "context", flags->context);
    put_flag(words, "insecure-skip-tls-verify", flags->skips_verification ? "true" : NULL);
    for (size_t i = 0; i < LOGIN_FLAG_COUNT; i++)
        for (size_t j = 0; j < BUFFER_COUNT(&flags->login[i], const char *); j++)
            put_flag(words, login_flags[i].name, BUFFER_ITEMS(&flags->login[i], const char *)[j]);
}

void kubectl_exec(const struct buffer *words)
{
    char **argv = calloc(argz_count(words->data, words->len) + 2, sizeof *argv);
    if (argv) {
        argv[0] = "kubectl";
        argz_extract(words->data, words->len, argv + 1);
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        execvp(argv[0], argv);
    }
    dprintf(STDERR_FILENO, "cannot be run: %s\n", strerror(errno));
    _exit(EXIT_FAILURE);
}

/* The proxy logs each request that fails or that we end. Its response says the same. */
static bool is_about_a_request(struct text line)
{
    return text_contains_any_case(line, "while proxying request") ||
           text_contains_any_case(line, "ReverseProxy") ||
           text_contains_any_case(line, "http: proxy error");
}

void kubectl_relay(struct text output)
{
    for (const char *at = output.data, *end = at + output.len, *stop; at < end; at = stop + 1) {
        stop = memchr(at, '\n', (size_t)(end - at));
        const struct text line = { at, (size_t)((stop ? stop : end) - at) };
        if (line.len > 0 && !is_about_a_request(line))
            inform("kubectl: %.*s", TEXT_ARGS(line));
        if (!stop)
            break;
    }
}

/* The kubeconfig, merged and without its secrets. NULL on failure. */
static json_t *view_config(const struct kubectl_flags *flags)
{
    static const char command[] = "config\0view\0--output=json";
    struct buffer words = { 0 };
    buffer_append(&words, command, sizeof command);
    put_flag(&words, "kubeconfig", flags->kubeconfig);

    const int output = memfd_create("output", MFD_CLOEXEC);
    const int errors = memfd_create("errors", MFD_CLOEXEC);
    const pid_t child = output < 0 || errors < 0 || words.failed ? -1 : fork();
    if (child == 0) {
        dup2(output, STDOUT_FILENO);
        dup2(errors, STDERR_FILENO);
        kubectl_exec(&words);
    }
    json_t *config = NULL;
    if (child > 0) {
        char said[4096];
        waitpid(child, NULL, 0);
        lseek(output, 0, SEEK_SET);
        FILE *file = fdopen(dup(output), "r");
        config = file ? json_loadf(file, 0, NULL) : NULL;
        if (file)
            fclose(file);
        const ssize_t len = config ? 0 : pread(errors, said, sizeof said, 0);
        kubectl_relay((struct text){ said, len > 0 ? (size_t)len : 0 });
    }
    close(output);
    close(errors);
    buffer_free(&words);
    return config;
}

/* In a pod, kubectl takes the pod's own. */
static void put_default_namespace(struct buffer *out)
{
    const char *host = getenv("KUBERNETES_SERVICE_HOST"), *named = getenv("POD_NAMESPACE");
    if (host && host[0] && named && named[0])
        buffer_puts(out, named);
    else if (host && host[0])
        read_bytes("/var/run/secrets/kubernetes.io/serviceaccount/namespace", out);
    out->len = text_trim_end(buffer_text(out), "\n").len;
    if (out->len == 0)
        buffer_puts(out, "default");
}

bool kubectl_put_namespace(const struct kubectl_flags *flags, struct buffer *out)
{
    json_t *config = view_config(flags);
    if (!config)
        return complain("cannot get the context's namespace from kubectl");
    const struct text current = flags->context && flags->context[0]
                                    ? text_of(flags->context)
                                    : tree_member(config, "current-context");
    const json_t *contexts = json_object_get(config, "contexts");
    for (size_t i = 0; i < json_array_size(contexts); i++) {
        const json_t *entry = json_array_get(contexts, i);
        const struct text namespace = tree_member(json_object_get(entry, "context"), "namespace");
        if (text_equal(tree_member(entry, "name"), current))
            buffer_append(out, namespace.data, namespace.len);
    }
    json_decref(config);
    if (out->len == 0)
        put_default_namespace(out);
    return true;
}
