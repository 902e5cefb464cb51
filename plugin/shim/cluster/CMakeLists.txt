pkg_check_modules(CURL REQUIRED IMPORTED_TARGET GLOBAL libcurl>=7.68)

target_sources(osfilter_shim PRIVATE
    access.c
    api.c
    events.c
    kubeconfig.c
    node_cache.c
    watcher.c)
target_link_libraries(osfilter_shim PUBLIC PkgConfig::CURL)
