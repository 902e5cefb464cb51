#ifndef SUPPORT_SCANNER_ORACLE_H
#define SUPPORT_SCANNER_ORACLE_H

#include <stdbool.h>
#include <stddef.h>

/* Requires that the scanner, skipping or reading and on either path, accepts what jansson accepts
 * and finds the same values, and that its paths word a fault alike. Returns whether it accepted. */
bool require_scanners_agree(const char *json, size_t len);

#endif
