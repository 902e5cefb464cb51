target_sources(osfilter_cli PRIVATE file.c settings.c)
