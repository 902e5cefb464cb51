target_sources(osfilter_cli PRIVATE
    cluster.c
    fetches.c
    lookups.c
    node_platforms.c
    pull_secrets.c
    ready_images.c
    review.c
    waiting.c)
