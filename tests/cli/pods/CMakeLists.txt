osfilter_test(pods_states states.c)
osfilter_test(pods_reports reports.c)
osfilter_test(pods_logs logs.c)
