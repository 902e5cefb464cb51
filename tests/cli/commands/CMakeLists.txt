osfilter_test(filter filter.c)
