foreach(name files fix folders kustomize output rules)
    osfilter_test(check_${name} ${name}.c harness.c)
endforeach()
