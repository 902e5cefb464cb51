target_sources(osfilter_cli PRIVATE
    fix.c
    print_json.c
    print_text.c
    report.c
    verify.c)
