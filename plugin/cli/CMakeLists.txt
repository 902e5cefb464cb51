pkg_check_modules(YAML REQUIRED IMPORTED_TARGET GLOBAL yaml-0.1)

# What any host of the library needs: the loader, flags, printing, and users' files.
add_library(osfilter_host STATIC
    input/document.c
    input/encoding.c
    input/load.c
    input/long_list.c
    input/object_names.c
    input/objects.c
    input/pin_comment.c
    input/quantity.c
    input/reader.c
    input/requests.c
    input/runtime_classes.c
    input/trimmed_pod.c
    input/walk.c
    input/workload.c
    input/yaml_feed.c
    input/yaml_reader.c
    input/yaml_scalar.c
    util/flags.c
    util/loader.c
    util/memory.c
    util/platforms.c
    util/table.c
    util/terminal.c
    util/timestamp.c
    util/tree.c)
target_link_libraries(osfilter_host PUBLIC
    osfilter_common PkgConfig::JANSSON PkgConfig::YAML ${CMAKE_DL_LIBS})
# For util/memory.c, which is linked even if all who need it come later on the command line.
target_link_options(osfilter_host INTERFACE LINKER:--undefined=memory_watch
    LINKER:--wrap=malloc,--wrap=calloc,--wrap=realloc,--wrap=strdup,--wrap=strndup)
target_compile_definitions(osfilter_host PRIVATE
    PLUGIN_FROM_PROGRAM="${LIBDIR_FROM_BINDIR}/libosfilter.so.2")

# The rest of the program but main(), so that fuzzers can link it.
add_library(osfilter_cli STATIC
    commands/check.c
    commands/command.c
    commands/extender.c
    commands/filter.c
    commands/image.c
    commands/kubectl.c
    commands/nodes.c
    commands/pin.c
    commands/plan.c
    commands/pods.c
    commands/webhook.c
    util/base64.c
    util/pem.c)
target_link_libraries(osfilter_cli PUBLIC osfilter_host)
target_compile_definitions(osfilter_cli PUBLIC OSFILTER_VERSION="${PROJECT_VERSION}")
add_subdirectory(check)
add_subdirectory(edit)
add_subdirectory(extender)
add_subdirectory(http)
add_subdirectory(inventory)
add_subdirectory(kube)
add_subdirectory(live)
add_subdirectory(nodes)
add_subdirectory(pin)
add_subdirectory(plan)
add_subdirectory(pods)
add_subdirectory(registry)
add_subdirectory(render)
add_subdirectory(server)
add_subdirectory(settings)
add_subdirectory(webhook)

add_executable(osfilter_program main.c)
target_link_libraries(osfilter_program PRIVATE osfilter_cli)
set_target_properties(osfilter_program PROPERTIES
    OUTPUT_NAME osfilter
    RUNTIME_OUTPUT_DIRECTORY ${PROGRAM_DIR})
add_dependencies(osfilter_program osfilter)

install(TARGETS osfilter_program)

# Under this name, the program is the kubectl plugin.
file(MAKE_DIRECTORY ${PROGRAM_DIR})
file(CREATE_LINK osfilter ${PROGRAM_DIR}/kubectl-osfilter SYMBOLIC)
install(PROGRAMS ${PROGRAM_DIR}/kubectl-osfilter TYPE BIN)
