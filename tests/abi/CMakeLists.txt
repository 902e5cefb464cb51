# The header by itself, in the oldest dialects that it serves.
add_library(header_c99 OBJECT header.c)
set_target_properties(header_c99 PROPERTIES C_STANDARD 99)
target_compile_options(header_c99 PRIVATE -Werror -Wpadded)
target_link_libraries(header_c99 PRIVATE osfilter)

include(CheckLanguage)
check_language(CXX)
if(CMAKE_CXX_COMPILER AND NOT CMAKE_CROSSCOMPILING AND NOT OSFILTER_SANITIZE)
    enable_language(CXX)
    add_executable(header_cxx header.cpp)
    set_target_properties(header_cxx PROPERTIES CXX_STANDARD 11 CXX_EXTENSIONS OFF)
    target_compile_options(header_cxx PRIVATE -Werror)
    target_link_libraries(header_cxx PRIVATE osfilter)
    add_test(NAME header_cxx COMMAND header_cxx)
endif()

# An instrumented library needs, and may export, more than the one that users get.
if(NOT OSFILTER_SANITIZE AND NOT CMAKE_C_FLAGS MATCHES coverage)
    add_test(NAME exports
        COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/exports.sh ${CMAKE_READELF} $<TARGET_FILE:osfilter>
        WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
endif()
