#include "cli/kube/access.h"

#include <curl/curl.h>
#include <errno.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "cli/util/base64.h"
#include "cli/util/memory.h"
#include "cli/util/pem.h"
#include "cli/util/terminal.h"

#define SERVICE_ACCOUNT "/var/run/secrets/kubernetes.io/serviceaccount"

bool pem_file_from_base64(struct pem_file *file, struct text base64)
{
    const char *name = buffer_string(&file->name);
    struct buffer decoded = { 0 };
    if (!base64_decode(base64, &decoded))
        return complain("%s: it is not valid base64", name);

    file->descriptor = memfd_create("pem", MFD_CLOEXEC);
    file->is_in_memory = file->descriptor >= 0;
    bool is_written = (file->is_in_memory && write(file->descriptor, decoded.data, decoded.len) ==
                                                 (ssize_t)decoded.len) ||
                      complain("%s: %s", name, strerror(errno));
    buffer_printf(&file->path, "/proc/self/fd/%d", file->descriptor);
    buffer_free(&decoded);
    return is_written;
}

static void pem_file_release(struct pem_file *file)
{
    if (file->is_in_memory)
        close(file->descriptor);
    buffer_free(&file->path);
    buffer_free(&file->name);
}

static bool is_blank(char c)
{
    return (unsigned char)c <= ' ';
}

/* Anything else would break the header that it goes in. */
static bool is_one_word(struct text text)
{
    for (size_t i = 0; i < text.len; i++)
        if (is_blank(text.data[i]))
            return false;
    return true;
}

static struct text trim(struct text text)
{
    while (text.len > 0 && is_blank(text.data[0]))
        text = (struct text){ text.data + 1, text.len - 1 };
    while (text.len > 0 && is_blank(text.data[text.len - 1]))
        text.len--;
    return text;
}

int access_refresh_token(struct access *access)
{
    if (access->token_file.len == 0)
        return 0;
    struct pem file = pem_read(buffer_string(&access->token_file));
    struct text token = trim((struct text){ (char *)file.data.data, file.data.size });
    int cause = file.read_error ? file.read_error : token.len == 0 ? ENODATA : 0;
    if (!cause && !is_one_word(token))
        cause = EBADMSG;
    struct buffer fresh = { 0 };
    if (!cause && !buffer_append(&fresh, token.data, token.len))
        cause = ENOMEM;
    if (!cause) {
        buffer_free(&access->token);
        access->token = fresh;
    }
    pem_free(&file);
    return cause;
}

static struct pem read_pem_file(struct pem_file *file)
{
    struct pem pem = pem_read(buffer_string(&file->path));
    pem.name = buffer_string(file->name.len > 0 ? &file->name : &file->path);
    return pem;
}

static bool check_certificates(struct access *access)
{
    struct pem authority = read_pem_file(&access->authority);
    struct pem certificate = read_pem_file(&access->certificate);
    struct pem key = read_pem_file(&access->key);
    bool are_fine = pem_check(access->authority.path.len > 0 ? &authority : NULL, &certificate,
                              access->key.path.len > 0 ? &key : NULL);
    pem_free(&authority);
    pem_free(&certificate);
    pem_free(&key);
    return are_fine;
}

static bool is_url_of(struct buffer *text, const char *scheme)
{
    CURLU *url = curl_url();
    bool is_url = url && text_starts_with(buffer_text(text), scheme) &&
                  !curl_url_set(url, CURLUPART_URL, buffer_string(text), CURLU_NON_SUPPORT_SCHEME);
    curl_url_cleanup(url);
    return is_url;
}

static bool is_http_url(struct buffer *text)
{
    return is_url_of(text, "https://") || is_url_of(text, "http://");
}

bool access_check(struct access *access, const char *origin)
{
    while (access->server.len > 0 && access->server.data[access->server.len - 1] == '/')
        access->server.len--;
    if (!is_http_url(&access->server))
        return complain("%s: the server must be a URL that starts with https:// or http://",
                        origin);
    /* libcurl's own complaint would quote it, password and all. */
    if (access->proxy.len > 0 && !is_http_url(&access->proxy) &&
        !is_url_of(&access->proxy, "socks5://"))
        return complain("%s: proxy-url must be a URL that starts with https://, http:// or "
                        "socks5://",
                        origin);
    if (access->skips_verification && access->authority.path.len > 0)
        return complain("%s: give a certificate authority or insecure-skip-tls-verify, not both",
                        origin);
    if ((access->certificate.path.len == 0) != (access->key.path.len == 0))
        return complain("%s: a client certificate and its key go together", origin);

    int cause = access_refresh_token(access);
    if (cause && access->token.len == 0)
        return complain("%s: cannot take a token from it: %s",
                        buffer_string(&access->token_file_name),
                        cause == ENODATA   ? "it is empty"
                        : cause == EBADMSG ? "it holds more than one word"
                                           : strerror(cause));
    if (!is_one_word(buffer_text(&access->token)))
        return complain("%s: the token has white space in it", origin);
    return check_certificates(access);
}

bool access_has_service_account(void)
{
    return getenv("KUBERNETES_SERVICE_HOST") && access(SERVICE_ACCOUNT "/token", F_OK) == 0;
}

bool access_in_cluster(struct access *access)
{
    const char *host = getenv("KUBERNETES_SERVICE_HOST");
    const char *port = getenv("KUBERNETES_SERVICE_PORT");
    if (!host || !port)
        return complain("KUBERNETES_SERVICE_HOST and KUBERNETES_SERVICE_PORT are not "
                        "set; outside a pod, use --kubeconfig");
    const size_t failures = memory_failures();
    buffer_printf(&access->server, strchr(host, ':') ? "https://[%s]:%s" : "https://%s:%s", host,
                  port);
    buffer_puts(&access->authority.path, SERVICE_ACCOUNT "/ca.crt");
    buffer_puts(&access->token_file, SERVICE_ACCOUNT "/token");
    buffer_puts(&access->token_file_name, SERVICE_ACCOUNT "/token");
    bool is_fine = access_check(access, "the pod's service account");
    return had_memory_since(failures) && is_fine;
}

void access_release(struct access *access)
{
    buffer_free(&access->server);
    buffer_free(&access->tls_server_name);
    buffer_free(&access->proxy);
    pem_file_release(&access->authority);
    pem_file_release(&access->certificate);
    pem_file_release(&access->key);
    buffer_free(&access->token);
    buffer_free(&access->token_file);
    buffer_free(&access->token_file_name);
    *access = (struct access){ 0 };
}
