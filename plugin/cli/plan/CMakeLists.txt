target_sources(osfilter_cli PRIVATE
    limits.c
    newer_tags.c
    plan.c
    print_html.c
    print_json.c
    print_text.c
    rebuilds.c
    words.c)

# The page's style is kept as CSS, and compiled in as a list of bytes.
file(READ page.css style HEX)
string(REGEX REPLACE "(..)" "0x\\1," style "${style}")
file(GENERATE OUTPUT page.css.inc CONTENT "${style}\n")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS page.css)
target_include_directories(osfilter_cli PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
