# The look of bench/performance.svg. .dev/bench/chart.sh supplies $bars.
set datafile separator tab
set title "Median time for 5,000 nodes, or one pod (logarithmic; shorter is faster)"
set logscale x
set xrange [10:2e10]
set xtics ("100 ns" 1e2, "10 µs" 1e4, "1 ms" 1e6, "100 ms" 1e8) nomirror
set ytics scale 0
set offsets 0, 0, 0.4, 0.4
set autoscale yfix
set border 1
set grid xtics
set style fill solid noborder
unset key

in_units(ns) = ns < 1e3 ? sprintf("%.0f ns", ns) : \
               ns < 1e6 ? sprintf("%.3g µs", ns / 1e3) : sprintf("%.3g ms", ns / 1e6)

plot $bars using 3:1:(10):3:($1 - 0.35):($1 + 0.35):4:ytic(2) with boxxyerror lc rgb variable, \
     $bars using 3:1:(in_units($3)) with labels left offset 0.5, 0
