# Run by scikit-build-core: builds the library alone, and puts it in the package.
cmake_minimum_required(VERSION 3.18)
project(osfilter_python LANGUAGES C)

set(OSFILTER_PROGRAM OFF)
set(BUILD_TESTING OFF)
# An sdist carries the C sources with it.
if(EXISTS ${PROJECT_SOURCE_DIR}/native)
    add_subdirectory(native EXCLUDE_FROM_ALL)
else()
    add_subdirectory(../../.. native EXCLUDE_FROM_ALL)
endif()
set_target_properties(osfilter PROPERTIES EXCLUDE_FROM_ALL OFF)
install(PROGRAMS $<TARGET_FILE:osfilter> DESTINATION osfilter RENAME libosfilter.so.2)

# auditwheel copies jansson into the wheel, but not its licence.
file(GLOB licences ${JANSSON_PREFIX}/share/doc/libjansson4/copyright
    ${JANSSON_PREFIX}/share/licenses/jansson/*)
install(FILES ${licences} DESTINATION ${SKBUILD_METADATA_DIR}/licenses/jansson)
