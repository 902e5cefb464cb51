pkg_check_modules(CURL REQUIRED IMPORTED_TARGET GLOBAL libcurl>=7.68)

target_sources(osfilter_cli PRIVATE
    address.c
    client.c
    proxy.c
    transfer.c
    url.c)
target_link_libraries(osfilter_cli PUBLIC PkgConfig::CURL)
