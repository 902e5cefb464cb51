# All that an installation holds beside the library and the program. No file names the prefix,
# unless that is /usr, so the tree can be moved.

include(CMakePackageConfigHelpers)
set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/osfilter)
write_basic_package_version_file(osfilterConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(EXPORT osfilter NAMESPACE osfilter:: FILE osfilterConfig.cmake DESTINATION ${package_dir})
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/osfilterConfigVersion.cmake DESTINATION ${package_dir})

# Go and Rust build a dependency from its source, so the source is what is installed.
set(bindings ${PROJECT_SOURCE_DIR}/plugin/bindings)
install(DIRECTORY ${bindings}/go ${bindings}/rust DESTINATION ${CMAKE_INSTALL_DATADIR}/osfilter
    PATTERN *_test.go EXCLUDE PATTERN tests EXCLUDE PATTERN target EXCLUDE)

if(OSFILTER_PROGRAM)
    install(DIRECTORY ${PROJECT_SOURCE_DIR}/plugin/deploy/helm-plugin
        DESTINATION ${CMAKE_INSTALL_DATADIR}/osfilter)
endif()

file(RELATIVE_PATH prefix_from_pc ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_PREFIX})
string(REGEX REPLACE "/$" "" prefix_from_pc ${prefix_from_pc})
foreach(dir LIBDIR INCLUDEDIR DATADIR)
    file(RELATIVE_PATH pc_${dir} ${CMAKE_INSTALL_PREFIX} ${CMAKE_INSTALL_FULL_${dir}})
endforeach()

set(pc_prefix "\${pcfiledir}/${prefix_from_pc}")
set(pc_rpath " -Wl,-rpath,\${libdir}")
configure_file(osfilter.pc.in movable/osfilter.pc @ONLY)
set(pc_prefix /usr)
set(pc_rpath "")
configure_file(osfilter.pc.in system/osfilter.pc @ONLY)

# Chosen on installing, since `cmake --install --prefix` and CPack both change the prefix then.
install(CODE [[
    set(pc_kind movable)
    if(CMAKE_INSTALL_PREFIX STREQUAL "/usr" OR CMAKE_INSTALL_PREFIX MATCHES "/DEB/[^/]+/usr$")
        set(pc_kind system)
    endif()]])
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/\${pc_kind}/osfilter.pc
    DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

# Installs what an awk script makes of the program's --help. The rest of the arguments are awk's.
function(install_from_help name destination script)
    set(output ${CMAKE_CURRENT_BINARY_DIR}/${name})
    set(program ${CMAKE_CROSSCOMPILING_EMULATOR} $<TARGET_FILE:osfilter_program>)
    add_custom_command(OUTPUT ${output}
        COMMAND sh from-help.sh "${program}" ${output} ${ARGN} -f ${script}
        DEPENDS osfilter_program from-help.sh completions/read.awk ${script}
        WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
        VERBATIM)
    add_custom_target(from_help_${name} ALL DEPENDS ${output})
    install(FILES ${output} DESTINATION ${destination})
endfunction()

if(OSFILTER_PROGRAM AND (NOT CMAKE_CROSSCOMPILING OR CMAKE_CROSSCOMPILING_EMULATOR))
    set(share ${CMAKE_INSTALL_DATADIR})
    set(reader -f completions/read.awk)
    install_from_help(osfilter.1 ${CMAKE_INSTALL_MANDIR}/man1 manual.awk -v version=${PROJECT_VERSION})
    install_from_help(osfilter ${share}/bash-completion/completions completions/bash.awk ${reader})
    install_from_help(_osfilter ${share}/zsh/vendor-completions completions/zsh.awk ${reader})
    install_from_help(osfilter.fish ${share}/fish/vendor_completions.d completions/fish.awk ${reader})
endif()

# The program for a release's tarball. Debian gives libcurl's symbols a version, and where libcurl has
# none the loader warns at every start. So this is linked to a stand-in that has only the names.
if(OSFILTER_PROGRAM)
    add_custom_command(OUTPUT curl_names.c
        COMMAND ${CMAKE_NM} --dynamic $<TARGET_FILE:osfilter_program>
            | sed -n "s/.* U \\(curl_[a-z_]*\\).*/void \\1(void) {}/p" > curl_names.c
        DEPENDS osfilter_program
        VERBATIM)
    add_library(curl_names SHARED EXCLUDE_FROM_ALL curl_names.c)
    set_target_properties(curl_names PROPERTIES OUTPUT_NAME curl SOVERSION 4 COMPILE_OPTIONS -w)
    add_executable(osfilter_portable EXCLUDE_FROM_ALL ../cli/main.c)
    target_link_libraries(osfilter_portable PRIVATE curl_names osfilter_cli)
    target_link_options(osfilter_portable PRIVATE LINKER:--no-as-needed)
    set_target_properties(osfilter_portable PROPERTIES SKIP_BUILD_RPATH ON)
endif()

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_STRIP_FILES ON)
set(CPACK_SYSTEM_NAME linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_PACKAGE_CONTACT "osfilter maintainers")
set(CPACK_PACKAGE_DESCRIPTION
    "A C library that judges a pod against nodes as their kubelets would, and a
program that applies it as a scheduler extender, as an admission webhook and
to manifests. The header and the Go and Rust bindings are included.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION admin)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS_POLICY ">=")
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
include(CPack)
