foreach(name loader usage)
    osfilter_test(${name} ${name}.c)
endforeach()

foreach(stub STRANGER EARLIER_MAJOR LATER_MAJOR INCOMPLETE UNRESOLVED LATER_MINOR)
    add_library(stub_${stub} MODULE stub.c)
    target_compile_definitions(stub_${stub} PRIVATE ${stub})
    target_include_directories(stub_${stub} PRIVATE ${PROJECT_SOURCE_DIR}/include)
    set_target_properties(stub_${stub} PROPERTIES PREFIX "" OUTPUT_NAME ${stub})
    add_dependencies(test_loader stub_${stub})
endforeach()
# This one gets its other functions from the real library.
target_link_options(stub_LATER_MINOR PRIVATE LINKER:--no-as-needed)
target_link_libraries(stub_LATER_MINOR PRIVATE osfilter)
target_compile_definitions(test_loader PRIVATE
    STUB_DIR="${CMAKE_CURRENT_BINARY_DIR}" LIBRARY="$<TARGET_FILE:osfilter>")
