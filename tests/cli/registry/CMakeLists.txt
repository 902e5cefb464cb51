foreach(name cache challenge keyring reference)
    osfilter_test(registry_${name} ${name}.c LINK osfilter_cli)
endforeach()
osfilter_test(isolation isolation.c)
