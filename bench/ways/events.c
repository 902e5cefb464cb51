/* The floor for YAML: takes libyaml's events from standard input, and does nothing with them. */
#include <stdbool.h>
#include <yaml.h>

int main(void)
{
    yaml_parser_t parser;
    if (!yaml_parser_initialize(&parser))
        return 2;
    yaml_parser_set_input_file(&parser, stdin);
    bool has_ended = false;
    for (yaml_event_t event; !has_ended && yaml_parser_parse(&parser, &event);) {
        has_ended = event.type == YAML_STREAM_END_EVENT;
        yaml_event_delete(&event);
    }
    yaml_parser_delete(&parser);
    return has_ended ? 0 : 2;
}
