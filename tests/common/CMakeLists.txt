osfilter_test(common common.c)
