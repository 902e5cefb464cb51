osfilter_test(nodes_report report.c)
