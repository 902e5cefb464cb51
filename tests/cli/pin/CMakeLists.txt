osfilter_test(pin pin.c)
