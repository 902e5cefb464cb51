target_sources(osfilter_cli PRIVATE
    chart.c
    choose.c
    kustomization.c
    layout.c
    path.c
    process.c
    render.c)
