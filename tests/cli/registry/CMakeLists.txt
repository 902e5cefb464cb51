foreach(name cache challenge keyring reference)
    osfilter_test(registry_${name} ${name}.c LINK osfilter_cli)
endforeach()
