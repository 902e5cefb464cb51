# Reads the program's --help, followed by each command's, for the script of one shell.
# Page 0 is the program's own, and each later page is a command's.

BEGIN { last = -1 }

/^Usage: / {
    command[++last] = last ? $3 : ""
    takes_files[last] = last && $NF != "[FLAGS]" && $0 !~ /IMAGE/
}
/^Commands/ && !last { part = "commands"; next }
/^Flags:$/ { part = "flags"; next }
/^$/ { part = "" }

part == "commands" {
    listed = $1
    sub(/^ +[^ ]+ +/, "")
    summary[listed] = $0
}

part == "flags" && /^ +-/ {
    flag = last SUBSEP (++flag_count[last])
    sub(/^ +/, "")
    if (/^-., /) {
        letter[flag] = substr($0, 2, 1)
        $0 = substr($0, 5)
    }
    match($0, /  +/)
    help[flag] = substr($0, RSTART + RLENGTH)
    $0 = substr($0, 1, RSTART - 1)
    name[flag] = substr($1, 3)
    value[flag] = $2
    is_file[flag] = $2 ~ /^(FILE|PATH)$/
    if (!$2)
        choices[flag] = "true false"
    if ($2 ~ /\|/) {
        choices[flag] = $2
        gsub(/\|/, " ", choices[flag])
    }
}

function quoted(text) {
    gsub(/'/, "'\"'\"'", text)
    return "'" text "'"
}
