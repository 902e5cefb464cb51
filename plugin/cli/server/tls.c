#include "cli/server/tls.h"

#include <gnutls/x509.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "cli/server/metrics.h"
#include "cli/util/terminal.h"

struct tls_credentials {
    gnutls_certificate_credentials_t handle;
    time_t expiry;
    atomic_size_t users;
};

struct tls {
    const char *paths[TLS_FILE_COUNT];
    struct pem last_read[TLS_FILE_COUNT];

    pthread_mutex_t lock;
    struct tls_credentials *current;
    bool is_outdated; /* the files hold something newer, which cannot be used */
};

static void release(struct tls_credentials *credentials)
{
    if (!credentials || atomic_fetch_sub(&credentials->users, 1) > 1)
        return;
    gnutls_certificate_free_credentials(credentials->handle);
    free(credentials);
}

static time_t expiry_of(gnutls_certificate_credentials_t handle)
{
    time_t expiry = 0;
    gnutls_datum_t leaf;
    gnutls_x509_crt_t certificate;
    if (gnutls_x509_crt_init(&certificate) < 0)
        return 0;
    if (gnutls_certificate_get_crt_raw(handle, 0, 0, &leaf) == 0 &&
        gnutls_x509_crt_import(certificate, &leaf, GNUTLS_X509_FMT_DER) == 0)
        expiry = gnutls_x509_crt_get_expiration_time(certificate);
    gnutls_x509_crt_deinit(certificate);
    return expiry;
}

static bool load_credentials(struct tls_credentials *credentials,
                             const struct pem files[TLS_FILE_COUNT])
{
    if (!pem_add_pair(credentials->handle, &files[TLS_CERTIFICATE], &files[TLS_KEY]))
        return false;
    if (files[TLS_CLIENT_CA].name && !pem_add_authority(credentials->handle, &files[TLS_CLIENT_CA]))
        return false;
    credentials->expiry = expiry_of(credentials->handle);
    return credentials->expiry > time(NULL) ||
           complain("%s: the certificate has expired", files[TLS_CERTIFICATE].name);
}

static struct tls_credentials *credentials_from(const struct pem files[TLS_FILE_COUNT])
{
    struct tls_credentials *credentials = calloc(1, sizeof *credentials);
    if (!credentials || gnutls_certificate_allocate_credentials(&credentials->handle) < 0) {
        free(credentials);
        complain("out of memory");
        return NULL;
    }
    atomic_init(&credentials->users, 1);
    if (load_credentials(credentials, files))
        return credentials;
    release(credentials);
    return NULL;
}

/* Contents are compared, not times: the kubelet swaps a Secret's files in through a link. */
static bool read_files(struct tls *tls)
{
    bool have_changed = false;
    for (size_t i = 0; i < TLS_FILE_COUNT && tls->paths[i]; i++) {
        struct pem pem = pem_read(tls->paths[i]);
        have_changed |= !pem_equal(&pem, &tls->last_read[i]);
        pem_free(&tls->last_read[i]);
        tls->last_read[i] = pem;
    }
    return have_changed;
}

struct tls *tls_open(const char *const paths[TLS_FILE_COUNT])
{
    struct tls *tls = malloc(sizeof *tls);
    if (!tls) {
        complain("out of memory");
        return NULL;
    }
    *tls = (struct tls){ .lock = PTHREAD_MUTEX_INITIALIZER };
    memcpy(tls->paths, paths, sizeof tls->paths);
    read_files(tls);
    tls->current = credentials_from(tls->last_read);
    if (tls->current)
        return tls;
    tls_close(tls);
    return NULL;
}

void tls_close(struct tls *tls)
{
    if (!tls)
        return;
    for (size_t i = 0; i < TLS_FILE_COUNT; i++)
        pem_free(&tls->last_read[i]);
    release(tls->current);
    free(tls);
}

void tls_refresh(struct tls *tls)
{
    if (!read_files(tls))
        return;
    struct tls_credentials *fresh = credentials_from(tls->last_read);

    pthread_mutex_lock(&tls->lock);
    tls->is_outdated = !fresh;
    if (fresh) {
        release(tls->current);
        tls->current = fresh;
    }
    pthread_mutex_unlock(&tls->lock);
    inform(fresh ? "reloaded the TLS files" : "still serving with the previous TLS files");
}

struct tls_credentials *tls_secure(struct tls *tls, gnutls_session_t session)
{
    /* GnuTLS keeps this pointer. */
    static gnutls_typed_vdata_st for_clients = {
        GNUTLS_DT_KEY_PURPOSE_OID,
        (unsigned char *)GNUTLS_KP_TLS_WWW_CLIENT,
        0,
    };

    pthread_mutex_lock(&tls->lock);
    struct tls_credentials *credentials = tls->current;
    atomic_fetch_add(&credentials->users, 1);
    pthread_mutex_unlock(&tls->lock);

    if (tls->paths[TLS_CLIENT_CA]) {
        gnutls_certificate_server_set_request(session, GNUTLS_CERT_REQUIRE);
        gnutls_session_set_verify_cert2(session, &for_clients, 1, 0);
    }
    if (gnutls_credentials_set(session, GNUTLS_CRD_CERTIFICATE, credentials->handle) == 0)
        return credentials;
    release(credentials);
    return NULL;
}

void tls_finish(struct tls_credentials *credentials, gnutls_session_t session)
{
    gnutls_datum_t cause;
    unsigned status = gnutls_session_get_verify_cert_status(session);
    if (status != 0 && status != (unsigned)-1 &&
        gnutls_certificate_verification_status_print(status, GNUTLS_CRT_X509, &cause, 0) == 0) {
        complain("refused a client's certificate: %s", (const char *)cause.data);
        gnutls_free(cause.data);
    }
    release(credentials);
}

void tls_write_metrics(struct tls *tls, struct buffer *out)
{
    pthread_mutex_lock(&tls->lock);
    gauge_write(out, "osfilter_tls_certificate_expiry_timestamp_seconds",
                "When the certificate in use expires.", (double)tls->current->expiry);
    gauge_write(out, "osfilter_tls_reload_failed",
                "1 while the TLS files have changed and cannot be used.", tls->is_outdated);
    pthread_mutex_unlock(&tls->lock);
}
