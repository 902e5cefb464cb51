pkg_check_modules(CURL REQUIRED IMPORTED_TARGET GLOBAL libcurl>=7.68)

target_sources(osfilter_cli PRIVATE
    access.c
    api.c
    events.c
    kubeconfig.c
    node_cache.c
    watcher.c)
target_link_libraries(osfilter_cli PUBLIC PkgConfig::CURL)
