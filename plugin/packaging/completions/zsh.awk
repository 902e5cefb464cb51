# Writes the completions for zsh.

function print_flags(page,    i, flag, text, action, argument) {
    for (i = 1; i <= flag_count[page]; i++) {
        flag = page SUBSEP i
        text = help[flag]
        gsub(/[][]/, "\\\\&", text)
        action = is_file[flag] ? "_files" : choices[flag] ? "(" choices[flag] ")" : " "
        text = "[" text "]"
        argument = ":" name[flag] ":" action
        print "    " quoted("*--" name[flag] (value[flag] ? "=" text : "=-" text ":") argument) " \\"
        if (letter[flag])
            print "    " quoted("*-" letter[flag] text (value[flag] ? argument : "")) " \\"
    }
}

END {
    print "#compdef osfilter\nlocal curcontext=$curcontext state state_descr line\nlocal -A opt_args"
    print "local -a commands=("
    for (page = 1; page <= last; page++)
        print "    " quoted(command[page] ":" summary[command[page]])
    print ")\n_arguments -C -A '-*' \\"
    print_flags(0)
    print "    '1:command:{_describe command commands}' '*::argument:->arguments' && return"
    print "[[ $state == arguments ]] || return\ncase $words[1] in"
    for (page = 1; page <= last; page++) {
        print command[page] ") _arguments \\"
        print_flags(page)
        print "    " (takes_files[page] ? "'*:file:_files' " : "") ";;"
    }
    print "esac"
}
