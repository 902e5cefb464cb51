target_sources(osfilter_cli PRIVATE
    advice.c
    diagnosis.c
    dump.c
    explain.c
    message.c
    print.c
    status.c)
