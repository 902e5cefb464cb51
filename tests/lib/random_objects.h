/* Random pods and nodes, from support/random.h's numbers. They last until the test ends. */
#ifndef LIB_RANDOM_OBJECTS_H
#define LIB_RANDOM_OBJECTS_H

#include "lib/fixtures.h"
#include "support/random.h"

/* Its images are those of with_images(). */
json_t *random_pod(void);

/* With the labels that its kubelet gives it, and in the pool "a" or "b". */
json_t *random_node(void);

/* An array of a few of those, named n1 and up, some of them tainted or cordoned. */
json_t *random_cluster(void);

/* A pod that often has an image in doubt, and that some of those Nodes are open to. */
json_t *random_pod_for_cluster(void);

/* With the label type=virtual-kubelet, and any or none of the OS labels, in either case. */
json_t *random_virtual_node(void);

/* A list for on_platforms(). */
const char *random_platforms(void);

#endif
