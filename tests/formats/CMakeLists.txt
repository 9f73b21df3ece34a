wmsm_add_test(formats_stream SOURCES stream.c trickle.c)
