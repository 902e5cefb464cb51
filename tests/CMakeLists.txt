pkg_check_modules(CHECK REQUIRED IMPORTED_TARGET check)

# osfilter_test(NAME SOURCE... [LINK LIBRARY...])
# Builds test_NAME, whose sources define add_tests() from support/suite.h, and has ctest run it.
function(osfilter_test name)
    cmake_parse_arguments(PARSE_ARGV 1 TEST "" "" LINK)
    add_executable(test_${name} ${TEST_UNPARSED_ARGUMENTS})
    target_link_libraries(test_${name} PRIVATE ${TEST_LINK} test_support)
    add_test(NAME ${name} COMMAND test_${name})
endfunction()

# libcheck's assertions are variadic macros that ISO C would have given one more argument.
add_compile_options($<$<COMPILE_LANG_AND_ID:C,Clang>:-Wno-gnu-zero-variadic-macro-arguments>)

# Adds each folder below the present one that has a CMakeLists.txt.
function(add_test_folders)
    file(GLOB lists CONFIGURE_DEPENDS */CMakeLists.txt)
    foreach(list ${lists})
        get_filename_component(folder ${list} DIRECTORY)
        add_subdirectory(${folder})
    endforeach()
endfunction()

add_test_folders()
