# Writes the completions for bash, which need no bash-completion package.

END {
    print "_osfilter() {"
    print "    local word=$2 previous=$3 command='' words='' files=false sign='' i"
    print "    # bash splits --flag=value at the sign."
    print "    [[ ${COMP_WORDS[COMP_CWORD]} != = ]] || previous=${COMP_WORDS[COMP_CWORD - 1]} sign=="
    print "    [[ $previous != = ]] || previous=${COMP_WORDS[COMP_CWORD - 2]} sign=="
    print "    for ((i = COMP_CWORD - 1; i > 0; i--)); do\n        case ${COMP_WORDS[i]} in"
    for (page = 1; page <= last; page++) {
        print "        " command[page] ") command=" command[page] " ;;"
        commands = commands " " command[page]
    }
    print "        esac\n    done\n    case $command:$previous$sign in"
    for (page = 0; page <= last; page++) {
        flags = ""
        for (i = 1; i <= flag_count[page]; i++) {
            flag = page SUBSEP i
            flags = flags " --" name[flag]
            pattern = command[page] ":--" name[flag]
            # An on/off flag has its value only after the sign.
            pattern = pattern "=" (value[flag] ? " | " pattern : "")
            if (letter[flag] && value[flag])
                pattern = pattern " | " command[page] ":-" letter[flag]
            print "    " pattern ") " (is_file[flag] ? "files=true" : "words=" quoted(choices[flag])) " ;;"
        }
        operands = page ? "files=" (takes_files[page] ? "true" : "false") : "words=" quoted(commands)
        print "    " command[page] ":*) if [[ $word == -* ]]; then words=" quoted(flags) "; else " operands "; fi ;;"
    }
    print "    esac\n    mapfile -t COMPREPLY < <(compgen -W \"$words\" -- \"$word\")"
    print "    if $files; then compopt -o default; fi\n}\ncomplete -F _osfilter osfilter"
}
