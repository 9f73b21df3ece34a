if(TARGET rapidsnark_shared)
  wmsm_add_test(rapidsnark PUBLIC SOURCES interface.c LIBRARIES rapidsnark_shared jansson::jansson
                LABELS threads)
endif()
