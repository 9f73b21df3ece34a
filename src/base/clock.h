#ifndef WMSM_BASE_CLOCK_H
#define WMSM_BASE_CLOCK_H

/* Monotonic milliseconds since an arbitrary moment. */
double clock_ms(void);

#endif
