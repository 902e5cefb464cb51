target_sources(osfilter_cli PRIVATE
    build.c
    kustomization.c
    layout.c)
