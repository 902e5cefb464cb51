/* The node report. `nodes` is what node_reports_describe() gave. These complain on failure. */
#ifndef CLI_NODES_PRINT_H
#define CLI_NODES_PRINT_H

#include "cli/util/tree.h"

bool print_nodes_json(json_t *nodes);

/* `list` is for --platforms, or is empty. */
bool print_nodes_text(json_t *nodes, struct text list, bool is_wide, bool has_classifications);

size_t count_problems(const json_t *nodes);

#endif
