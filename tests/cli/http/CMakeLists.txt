osfilter_test(addresses addresses.c LINK osfilter_cli)
osfilter_test(proxies proxies.c LINK osfilter_cli)
osfilter_test(urls urls.c LINK osfilter_cli)
