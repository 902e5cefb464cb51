add_library(osfilter_common STATIC
    buffer.c
    error.c
    image_name.c
    index.c
    outline.c
    platform_names.c
    scanner.c
    source.c
    span.c
    text.c
    tokenizer.c
    tokenizer_avx.c
    tokenizer_neon.c
    unicode.c
    windows_build.c)
target_include_directories(osfilter_common PUBLIC
    ${PROJECT_SOURCE_DIR}/plugin ${PROJECT_SOURCE_DIR}/include)
set_target_properties(osfilter_common PROPERTIES C_VISIBILITY_PRESET hidden)
