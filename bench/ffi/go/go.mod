module worker

go 1.19

require osfilter v1.0.0

replace osfilter => ../../../plugin/bindings/go
