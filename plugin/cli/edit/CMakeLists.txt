target_sources(osfilter_cli PRIVATE
    block_yaml.c
    edit.c
    lift.c
    patch_damage.c
    replace.c
    selector.c
    selector_lines.c
    splice.c)
