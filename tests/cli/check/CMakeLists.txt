foreach(name custom_resources faults files fix folders kustomize output platforms rules)
    osfilter_test(check_${name} ${name}.c harness.c)
endforeach()
osfilter_test(check_agreement agreement.c LINK osfilter)
target_compile_definitions(test_check_kustomize PRIVATE
    IS_EMULATED=$<BOOL:${CMAKE_CROSSCOMPILING}>)
