osfilter_test(pin pin.c)
osfilter_test(pin_for_tools for_tools.c)
