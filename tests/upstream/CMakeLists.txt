if(OSFILTER_PROGRAM)
    add_executable(read_references reference/main.c)
    target_link_libraries(read_references PRIVATE osfilter_cli)
endif()
