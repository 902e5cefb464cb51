foreach(name files yaml)
    osfilter_test(input_${name} ${name}.c)
endforeach()
