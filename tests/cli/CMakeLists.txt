if(NOT OSFILTER_PROGRAM)
    return()
endif()

add_test_folders()

add_test(NAME installed
    COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/installed.sh ${CMAKE_COMMAND} ${PROJECT_BINARY_DIR})
