target_sources(osfilter_cli PRIVATE
    advice.c
    assessment.c
    cause.c
    diagnosis.c
    dump.c
    dumped_pod.c
    explain.c
    fit_report.c
    image_ids.c
    logs.c
    message.c
    parsed_pod.c
    platform_errors.c
    print_json.c
    print_text.c
    siblings.c
    status.c)
