osfilter_test(replace replace.c LINK osfilter_cli)
target_link_options(test_replace PRIVATE LINKER:--wrap=fsync,--wrap=renameat2)
