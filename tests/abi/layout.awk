# Reads a released osfilter.h, and writes a C program that prints each of its constants and the
# place of each struct member. Built against any later header, the program must print the same.
# abidiff sees no constants, and looks no further into a struct once it has seen it grow.

function show(expression) {
    printf "    printf(\"%%s = %%ld\\n\", \"%s\", (long)(%s));\n", expression, expression
}

BEGIN { print "#include <stdio.h>\n#include <osfilter.h>\nint main(void)\n{" }
END { print "}" }

{ sub(/\/\*.*/, "") }
/^ +OSFILTER_[A-Z0-9_]+ = / { show($1) }

# A struct may grow if only the library makes it, as it does these, or if it has a size.
/^typedef struct .*\{/ { type = $3; may_grow = type ~ /^osfilter_(rule|remedy|finding|assessment)$/ }
type && /^    [a-z].*;/ {
    member = $NF
    gsub(/^\*+|[[;].*/, "", member)
    may_grow += member == "size"
    show("offsetof(" type ", " member ")")
    show("sizeof(((" type " *)0)->" member ")")
}
type && /^\}/ {
    if (!may_grow)
        show("sizeof(" type ")")
    type = ""
}
