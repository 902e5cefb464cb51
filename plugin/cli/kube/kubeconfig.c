#include "cli/kube/access.h"

#include "cli/input/reader.h"
#include "cli/util/memory.h"
#include "cli/util/terminal.h"

struct kubeconfig {
    const char *path;
    struct document *document;
    struct source source;
    struct access *access;
    bool is_read;
};

/* The body of the entry of `list` that has the name in `name`, such as a context's `cluster`. */
static struct span find_entry(struct source *source, struct span list, struct span name,
                              const char *what)
{
    struct text wanted = span_string(source, name);
    struct scanner s;
    struct span entry;
    for (span_elements(&s, source, list); span_next_element(&s, &entry);)
        if (text_equal(span_member_string(source, entry, "name"), wanted))
            return span_member(source, entry, what);
    source_fail(source, name.data, OSFILTER_ERROR_FIELD, "there is no %s of this name", what);
    return (struct span){ 0 };
}

static void copy_string(struct kubeconfig *k, struct span object, const char *key,
                        struct buffer *out)
{
    struct text text = span_member_string(&k->source, object, key);
    buffer_append(out, text.data, text.len);
}

static void put_place(struct kubeconfig *k, struct span value, const char *key, struct buffer *out)
{
    buffer_printf(out, "%s:%zu: %s", k->document->file, document_line(k->document, value.data),
                  key);
}

/* A relative path starts at the kubeconfig's own folder. Messages name the file by its place in the
 * kubeconfig, since a key or a token may have been pasted where its path belongs. */
static void copy_path(struct kubeconfig *k, struct span object, const char *key, struct buffer *out,
                      struct buffer *name)
{
    const struct span value = span_member(&k->source, object, key);
    const struct text path = span_string(&k->source, value);
    if (path.len == 0)
        return;
    const char *slash = strrchr(k->path, '/');
    if (path.data[0] != '/' && slash)
        buffer_append(out, k->path, (size_t)(slash + 1 - k->path));
    buffer_append(out, path.data, path.len);
    put_place(k, value, key, name);
}

static bool read_pem(struct kubeconfig *k, struct span object, const char *key,
                     struct pem_file *file)
{
    char data_key[sizeof "certificate-authority-data"];
    snprintf(data_key, sizeof data_key, "%s-data", key);
    struct span data = span_member(&k->source, object, data_key);
    struct text base64 = span_string(&k->source, data);
    copy_path(k, object, key, &file->path, &file->name);
    if (base64.len == 0)
        return true;
    if (file->path.len > 0) {
        source_fail(&k->source, data.data, OSFILTER_ERROR_FIELD, "give this or %s, not both", key);
        return true;
    }
    put_place(k, data, data_key, &file->name);
    return pem_file_from_base64(file, base64);
}

static bool read_cluster(struct kubeconfig *k, struct span cluster)
{
    struct access *access = k->access;
    copy_string(k, cluster, "server", &access->server);
    copy_string(k, cluster, "tls-server-name", &access->tls_server_name);
    copy_string(k, cluster, "proxy-url", &access->proxy);
    access->skips_verification =
        span_is_true(&k->source, span_member(&k->source, cluster, "insecure-skip-tls-verify"));
    return read_pem(k, cluster, "certificate-authority", &access->authority);
}

static bool read_user(struct kubeconfig *k, struct span user)
{
    /* Ignoring one of these would connect as someone else, or as nobody. */
    static const char *const unsupported[] = {
        "exec", "auth-provider", "username", "as", "as-uid", "as-groups", "as-user-extra",
    };

    for (size_t i = 0; i < COUNT_OF(unsupported); i++) {
        struct span value = span_member(&k->source, user, unsupported[i]);
        if (value.len > strlen("\"\""))
            source_fail(&k->source, value.data, OSFILTER_ERROR_FIELD,
                        "%s is not supported: use a token or a client certificate", unsupported[i]);
    }
    copy_string(k, user, "token", &k->access->token);
    copy_path(k, user, "tokenFile", &k->access->token_file, &k->access->token_file_name);
    return read_pem(k, user, "client-certificate", &k->access->certificate) &&
           read_pem(k, user, "client-key", &k->access->key);
}

static bool read_current_context(struct kubeconfig *k, struct span root)
{
    struct source *source = &k->source;
    struct span current, contexts, clusters, users;
    span_pick(source, root,
              (struct pick[]){ { "current-context", &current },
                               { "contexts", &contexts },
                               { "clusters", &clusters },
                               { "users", &users },
                               { 0 } });
    if (span_string(source, current).len == 0) {
        source_fail(source, root.data, OSFILTER_ERROR_FIELD, "there is no current-context");
        return true;
    }
    struct span context = find_entry(source, contexts, current, "context");
    struct span cluster = span_member(source, context, "cluster");
    struct span user = span_member(source, context, "user");
    if (!cluster.data) {
        source_fail(source, current.data, OSFILTER_ERROR_FIELD, "this context names no cluster");
        return true;
    }
    return read_cluster(k, find_entry(source, clusters, cluster, "cluster")) &&
           (span_string(source, user).len == 0 ||
            read_user(k, find_entry(source, users, user, "user")));
}

static bool read_document(struct document *document, void *context)
{
    struct kubeconfig *k = context;
    if (k->is_read)
        return complain("%s: a kubeconfig is one document, and this has more", document->file);
    k->is_read = true;
    k->document = document;
    document->holds_credentials = true;
    source_open(&k->source, document->json.data, document->json.len);
    bool is_fine = read_current_context(k, document_root(document));
    return document_close_source(document, &k->source) && is_fine;
}

bool access_from_kubeconfig(struct access *access, const char *path)
{
    struct kubeconfig k = { .path = path, .access = access };
    const size_t failures = memory_failures();
    bool is_loaded = read_documents(path, read_document, &k) &&
                     (k.is_read || complain("%s: the kubeconfig is empty", file_label(path))) &&
                     access_check(access, file_label(path));
    return had_memory_since(failures) && is_loaded;
}
