/* Fills the rule's pod from typed fields, as json/pod_reader.h does from JSON. */
#ifndef LIB_POD_FIELDS_H
#define LIB_POD_FIELDS_H

#include "lib/rule/pod_builder.h"

/* Copies the caller's struct, and fails unless every pointer in it can be followed. */
osfilter_status pod_fields_check(osfilter_pod_fields *fields, const osfilter_pod_fields *given,
                                 osfilter_error *error);

/* Gives a builder that has just been started everything, and finishes it. False if memory ran out. */
bool pod_fields_read(struct pod_builder *b, const osfilter_pod_fields *fields);

#endif
