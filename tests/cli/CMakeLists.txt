if(NOT OSFILTER_PROGRAM)
    return()
endif()

add_test_folders()

# The library again, with allocations that fail when the test that loads it says so.
add_library(osfilter_failing MODULE)
target_link_libraries(osfilter_failing PRIVATE osfilter_objects test_faults)
target_link_options(osfilter_failing PRIVATE LINKER:-Bsymbolic-functions)

osfilter_test(program_allocations allocations.c allocations/mocks.c allocations/server_work.c
    LINK osfilter_cli test_faults)
target_compile_definitions(test_program_allocations PRIVATE
    LIBRARY="$<TARGET_FILE:osfilter_failing>")
set_target_properties(test_program_allocations PROPERTIES ENABLE_EXPORTS ON)
add_dependencies(test_program_allocations osfilter_failing)

add_test(NAME installed
    COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/installed.sh ${CMAKE_COMMAND} ${PROJECT_BINARY_DIR}
        ${CMAKE_CROSSCOMPILING_EMULATOR})
