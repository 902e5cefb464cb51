target_sources(osfilter_cli PRIVATE
    collect.c
    describe.c
    embedded.c
    findings.c
    image_names.c
    inventory.c
    kept_assessments.c
    namespaces.c
    other_kinds.c
    overlays.c
    owners.c
    placement.c
    pod_parts.c
    rules.c
    selectors.c
    validation.c
    workload_reader.c)
