/* Objects as a host with typed ones would hand them over. All lasts until the test ends. */
#ifndef LIB_TYPED_H
#define LIB_TYPED_H

#include "lib/fixtures.h"

osfilter_pod_fields pod_fields_of(json_t *pod);
osfilter_node_fields node_fields_of(json_t *node);

#endif
