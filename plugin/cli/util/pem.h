/* Certificates and keys, for the servers and for the HTTP client. These complain on failure, by
 * the PEM's name and never by its contents. */
#ifndef CLI_UTIL_PEM_H
#define CLI_UTIL_PEM_H

#include <gnutls/gnutls.h>
#include <stdbool.h>

struct pem {
    const char *name;
    gnutls_datum_t data;
    int read_error; /* errno, if the file could not be read */
};

/* A failure is kept in the result, to be told when the PEM is used. */
struct pem pem_read(const char *path);
bool pem_equal(const struct pem *a, const struct pem *b);
void pem_free(struct pem *pem);

bool pem_add_pair(gnutls_certificate_credentials_t credentials, const struct pem *certificate,
                  const struct pem *key);
bool pem_add_authority(gnutls_certificate_credentials_t credentials, const struct pem *authority);

/* For a client, since libcurl would only tell of a fault at each connection. With a NULL `authority`
 * or `key`, that part is not checked. */
bool pem_check(const struct pem *authority, const struct pem *certificate, const struct pem *key);

#endif
