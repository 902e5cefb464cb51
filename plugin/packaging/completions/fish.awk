# Writes the completions for fish.

END {
    for (page = 0; page <= last; page++) {
        start = "complete -c osfilter -n " \
            quoted(page ? "__fish_seen_subcommand_from " command[page] : "__fish_use_subcommand")
        if (!takes_files[page])
            print start " -f"
        if (page)
            print "complete -c osfilter -n __fish_use_subcommand -a " command[page] \
                " -d " quoted(summary[command[page]])
        for (i = 1; i <= flag_count[page]; i++) {
            flag = page SUBSEP i
            print start " -l " name[flag] (letter[flag] ? " -s " letter[flag] : "") \
                (is_file[flag] ? " -rF" : value[flag] ? " -x" : "") \
                (choices[flag] ? " -a " quoted(choices[flag]) : "") " -d " quoted(help[flag])
        }
    }
}
