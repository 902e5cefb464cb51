module osfilter

go 1.19
