foreach(name custom_resources faults files fix folders output platforms renders rules)
    osfilter_test(check_${name} ${name}.c harness.c)
endforeach()
osfilter_test(check_agreement agreement.c LINK osfilter)
