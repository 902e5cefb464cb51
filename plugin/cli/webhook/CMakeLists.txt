target_sources(osfilter_cli PRIVATE
    lookups.c
    pull_secrets.c)
