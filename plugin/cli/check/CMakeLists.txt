target_sources(osfilter_cli PRIVATE
    collect.c
    edit.c
    findings.c
    fix.c
    inventory.c
    kustomization.c
    layout.c
    owners.c
    patches.c
    pod_parts.c
    print_json.c
    print_text.c
    rules.c
    runtime_class.c
    selector_lines.c
    selectors.c
    validation.c)
