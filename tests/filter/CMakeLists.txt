if(NOT OSFILTER_PROGRAM)
    return()
endif()

osfilter_test(filter_usage usage.c)
