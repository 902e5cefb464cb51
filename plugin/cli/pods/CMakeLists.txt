target_sources(osfilter_cli PRIVATE
    advice.c
    assessment.c
    diagnosis.c
    dump.c
    explain.c
    logs.c
    message.c
    owners.c
    parsed_pod.c
    platform_errors.c
    print_json.c
    print_text.c
    siblings.c
    status.c)
