target_sources(osfilter_cli PRIVATE function_config.c function_results.c join.c patches.c pin.c)
