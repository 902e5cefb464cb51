/* How to reach an API server. The loaders complain on failure, and never show a secret. */
#ifndef CLI_KUBE_ACCESS_H
#define CLI_KUBE_ACCESS_H

#include "common/buffer.h"

/* libcurl takes PEM from memory in some builds only, so inline data gets a file in memory. */
struct pem_file {
    struct buffer path; /* empty if there is none */
    struct buffer name; /* for messages */
    bool is_in_memory;
    int descriptor;
};

/* A zeroed one may be released. */
struct access {
    struct buffer server;
    struct buffer tls_server_name;
    struct buffer proxy;
    bool skips_verification;
    struct pem_file authority;
    struct pem_file certificate;
    struct pem_file key;
    struct buffer token;
    struct buffer token_file;
    struct buffer token_file_name; /* for messages */
};

bool access_from_kubeconfig(struct access *access, const char *path);
bool access_in_cluster(struct access *access);
/* Whether this runs in a pod that was given its token. It never complains. */
bool access_has_service_account(void);
void access_release(struct access *access);

/* Reads the token's file again, and keeps the old token if that fails. Returns errno, or 0. */
int access_refresh_token(struct access *access);

/* For the loaders. */
bool pem_file_from_base64(struct pem_file *file, struct text base64);
bool access_check(struct access *access, const char *origin);

#endif
