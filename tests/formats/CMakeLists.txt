wmsm_add_test(formats_stream SOURCES stream.c trickle.c)
wmsm_add_test(formats_sections PUBLIC SOURCES sections.c trickle.c)
