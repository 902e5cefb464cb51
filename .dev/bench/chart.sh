# shellcheck shell=bash
# Draws bench/performance.svg: ./dev bench -o json >run.json && ./dev bench chart <run.json

need_program jq
need_program gnuplot gnuplot-nox
install_needs

# One bar a line: row, label, median in ns, colour. Rows count down, with a gap after each work.
bars=$(jq -r '
    def bar($colour): [.name, .median_ns, $colour];
    .results as $all
    | [("filter, 4 platforms", "parse pod", "parse nodes, compact") as $work
       | [$all[] | select(.work == $work and (.nodes == 5000 or .nodes == 0))]
       | if length == 0 then error("the run has no \($work) at 5000 nodes") else . end
       | (.[0].ours | bar("0x1f6feb")), (.[].baseline | bar("0x9aa4ae")), null]
    | to_entries[] | select(.value) | [-.key] + .value | @tsv')

gnuplot <<END
\$bars <<BARS
$bars
BARS
set terminal svg size 760,380 font "sans-serif,13" background "white" noenhanced
set output "bench/performance.svg"
load "bench/chart.gnuplot"
END
