target_sources(osfilter_cli PRIVATE
    access.c
    api.c
    events.c
    kubeconfig.c
    node_cache.c
    watcher.c)
