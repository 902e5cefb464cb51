cmake_minimum_required(VERSION 3.18)
project(osfilter VERSION 2.0.0 LANGUAGES C
    DESCRIPTION "Keeps Kubernetes pods off nodes whose operating system would refuse them")

option(BUILD_TESTING "Build the tests" ON)
option(OSFILTER_PROGRAM "Build the osfilter program; the library alone needs only jansson" ON)
option(OSFILTER_BENCH "Build the benchmark harness" OFF)
option(OSFILTER_WERROR "Treat warnings as errors" OFF)
set(OSFILTER_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")

if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

# The build tree is laid out like an installation, so the program finds the library alike in both.
include(GNUInstallDirs)
file(RELATIVE_PATH LIBDIR_FROM_BINDIR ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
set(PROGRAM_DIR ${PROJECT_BINARY_DIR}/bin)
get_filename_component(LIBRARY_DIR ${PROGRAM_DIR}/${LIBDIR_FROM_BINDIR} ABSOLUTE)

add_compile_definitions(_GNU_SOURCE)
add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wformat=2 -Wundef -Wvla
    -Wno-missing-field-initializers -fstack-protector-strong
    "$<$<COMPILE_LANGUAGE:C>:-Wmissing-prototypes;-Wstrict-prototypes>"
    $<$<BOOL:${OSFILTER_WERROR}>:-Werror>)
add_link_options(LINKER:-z,relro LINKER:-z,now)
if(OSFILTER_SANITIZE)
    add_compile_options(-fsanitize=${OSFILTER_SANITIZE} -fno-sanitize-recover=all
        -fno-omit-frame-pointer)
    add_link_options(-fsanitize=${OSFILTER_SANITIZE})
endif()

find_package(PkgConfig REQUIRED)
pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET GLOBAL jansson>=2.13)

add_subdirectory(plugin/common)
add_subdirectory(plugin/lib)
if(OSFILTER_PROGRAM)
    add_subdirectory(plugin/cli)
endif()
add_subdirectory(plugin/packaging)
if(BUILD_TESTING)
    enable_testing()
    add_subdirectory(tests)
endif()
if(OSFILTER_BENCH)
    add_subdirectory(bench)
endif()
