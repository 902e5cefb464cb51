target_sources(osfilter_cli PRIVATE
    advice.c
    assessment.c
    diagnosis.c
    dump.c
    dump_images.c
    explain.c
    logs.c
    message.c
    owners.c
    platform_errors.c
    print_json.c
    print_text.c
    siblings.c
    status.c)
