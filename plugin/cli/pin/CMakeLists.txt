target_sources(osfilter_cli PRIVATE function_config.c join.c patches.c pin.c)
