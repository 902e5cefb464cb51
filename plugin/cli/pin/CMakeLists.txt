target_sources(osfilter_cli PRIVATE join.c pin.c)
