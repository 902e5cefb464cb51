#include "cli/util/pem.h"

#include <errno.h>

#include "cli/util/terminal.h"

struct pem pem_read(const char *path)
{
    struct pem pem = { .name = path };
    errno = 0;
    if (gnutls_load_file(path, &pem.data) != GNUTLS_E_SUCCESS)
        return (struct pem){ .name = path, .read_error = errno ? errno : EIO };
    return pem;
}

bool pem_equal(const struct pem *a, const struct pem *b)
{
    return a->read_error == b->read_error &&
           text_equal((struct text){ (char *)a->data.data, a->data.size },
                      (struct text){ (char *)b->data.data, b->data.size });
}

void pem_free(struct pem *pem)
{
    if (pem->data.data)
        explicit_bzero(pem->data.data, pem->data.size);
    gnutls_free(pem->data.data);
    *pem = (struct pem){ 0 };
}

static bool has_pem_block(const struct pem *pem, const char *marker, const char *what)
{
    if (pem->read_error)
        return complain("%s: %s", pem->name, strerror(pem->read_error));
    return (pem->data.size > 0 && memmem(pem->data.data, pem->data.size, marker, strlen(marker))) ||
           complain("%s: it holds no whole %s in PEM form", pem->name, what);
}

bool pem_add_pair(gnutls_certificate_credentials_t credentials, const struct pem *certificate,
                  const struct pem *key)
{
    if (!has_pem_block(certificate, "END CERTIFICATE-----", "certificate") ||
        !has_pem_block(key, "PRIVATE KEY-----", "private key"))
        return false;
    int result = gnutls_certificate_set_x509_key_mem(credentials, &certificate->data, &key->data,
                                                     GNUTLS_X509_FMT_PEM);
    return result >= 0 ||
           complain("%s and %s: %s", certificate->name, key->name, gnutls_strerror(result));
}

bool pem_add_authority(gnutls_certificate_credentials_t credentials, const struct pem *authority)
{
    if (!has_pem_block(authority, "END CERTIFICATE-----", "certificate"))
        return false;
    int count =
        gnutls_certificate_set_x509_trust_mem(credentials, &authority->data, GNUTLS_X509_FMT_PEM);
    return count > 0 || complain("%s: %s", authority->name,
                                 gnutls_strerror(count ? count : GNUTLS_E_NO_CERTIFICATE_FOUND));
}

bool pem_check(const struct pem *authority, const struct pem *certificate, const struct pem *key)
{
    gnutls_certificate_credentials_t trial;
    if (gnutls_certificate_allocate_credentials(&trial) < 0)
        return complain("out of memory");
    bool are_fine = (!authority || pem_add_authority(trial, authority)) &&
                    (!key || pem_add_pair(trial, certificate, key));
    gnutls_certificate_free_credentials(trial);
    return are_fine;
}
