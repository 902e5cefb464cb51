if(NOT OSFILTER_PROGRAM)
    return()
endif()

osfilter_test(nodes_report report.c)
