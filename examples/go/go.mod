module wmsm-example

go 1.19
