target_sources(osfilter_cli PRIVATE
    fetches.c
    judges.c
    lookups.c
    pull_secrets.c
    review.c
    waiting.c)
