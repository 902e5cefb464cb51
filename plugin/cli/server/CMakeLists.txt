pkg_check_modules(HTTP REQUIRED IMPORTED_TARGET GLOBAL libmicrohttpd>=0.9.71 gnutls>=3.6)

target_sources(osfilter_cli PRIVATE
    connections.c
    listener.c
    log.c
    metrics.c
    port.c
    request.c
    server.c
    tls.c)
target_link_libraries(osfilter_cli PUBLIC PkgConfig::HTTP -pthread)
