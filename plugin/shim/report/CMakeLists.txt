target_sources(osfilter_shim PRIVATE
    gardener.c
    node.c
    os_image.c
    print.c)
