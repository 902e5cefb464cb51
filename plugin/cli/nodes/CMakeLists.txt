target_sources(osfilter_cli PRIVATE
    gardener.c
    node.c
    os_image.c
    print.c)
