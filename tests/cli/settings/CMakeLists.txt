osfilter_test(settings settings.c ../check/harness.c)
