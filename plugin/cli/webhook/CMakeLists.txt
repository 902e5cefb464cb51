target_sources(osfilter_cli PRIVATE
    fetches.c
    lookups.c
    pull_secrets.c
    review.c
    slots.c
    silent_hosts.c
    waiting.c)
