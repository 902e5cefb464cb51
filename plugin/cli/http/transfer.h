/* For the client: one request and its response, with no redirect followed. */
#ifndef CLI_HTTP_TRANSFER_H
#define CLI_HTTP_TRANSFER_H

#include <curl/curl.h>

#include "cli/http/client.h"

/* `redirect`, unless NULL, gets the URL that the response points to, if it does. */
void transfer_run(CURLM *pool, const struct http_request *request, const struct origin *origin,
                  struct http_response *response, struct buffer *redirect);

void response_fail(struct http_response *response, enum http_outcome outcome, const char *cause);

#endif
