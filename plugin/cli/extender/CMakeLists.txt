target_sources(osfilter_cli PRIVATE extender.c)
