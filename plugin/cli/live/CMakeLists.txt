target_sources(osfilter_cli PRIVATE
    feed.c
    kinds.c
    kubectl.c
    lists.c
    live.c
    logs.c
    proxy_keeper.c
    session.c
    subject.c)
