# Turns the program's --help, followed by each command's, into roff.

function escaped(text) {
    gsub(/\\/, "\\e", text)
    gsub(/-/, "\\-", text)
    gsub(/'/, "\\(aq", text)
    return "\\&" text
}

function end_display() {
    if (in_display)
        print ".EE\n.RE"
    in_display = 0
}

function begin(new_part, heading) {
    end_display()
    part = new_part
    print (pages == 1 ? ".SH " toupper(heading) : ".SS " heading)
    in_paragraph = 1
}

BEGIN {
    print ".TH OSFILTER 1 \"\" \"osfilter " version "\" \"User Commands\"\n.nr HY 0\n.nh\n.ad l"
    print ".SH NAME\nosfilter \\- keep Kubernetes pods off nodes whose OS would refuse them"
}

/^Usage: / {
    end_display()
    print ".SH " (++pages == 1 ? "SYNOPSIS" : "OSFILTER " toupper($3))
    print "\\fB" escaped(substr($0, length("Usage: ") + 1)) "\\fR"
    getline
    begin("description", "Description")
    next
}

/^Flags:$/ { begin("flags", "Options"); next }
/^Examples:$/ { begin("examples", "Examples"); next }
/^$/ { end_display(); in_paragraph = 0; next }

part == "flags" && /^ +-/ {
    sub(/^ +/, "")
    match($0, /  +/)
    print ".TP\n\\fB" escaped(substr($0, 1, RSTART - 1)) "\\fR"
    print escaped(substr($0, RSTART + RLENGTH))
    next
}

# Indented lines are laid out in columns, or are commands to type.
/^  / {
    if (!in_display)
        print (in_paragraph ? "" : ".PP\n") ".RS 2\n.EX"
    in_display = in_paragraph = 1
    print escaped(substr($0, 3))
    next
}

{
    end_display()
    print (in_paragraph ? "" : ".PP\n") escaped($0)
    in_paragraph = 1
}

END {
    end_display()
    print ".SH ENVIRONMENT\n.TP\n.B OSFILTER_PLUGIN"
    print "The library to load, in place of the one that was installed with the program."
    print ".SH SEE ALSO\n.I osfilter.h\nis the reference manual of the library."
    print ".PP\n.B kubectl osfilter \\-\\-help\ndescribes the kubectl plugin, which is this program under the name"
    print ".BR kubectl\\-osfilter ."
}
