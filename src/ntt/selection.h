/* The limb layout that a job's transforms run in: the one asked for, or else the adapter's fastest,
 * with `narrow` behind it if that fails its self-test. */
#ifndef WMSM_NTT_SELECTION_H
#define WMSM_NTT_SELECTION_H

#include "field/field.h"
#include "gpu/task.h"
#include "runtime/job.h"

/* The owner sets the first two members and zeroes the rest. */
struct ntt_selection {
    const struct field *field;
    wmsm_field asked;

    wmsm_field layout;
    const char *refusal; /* why the first choice is out, or NULL */
    struct task *test;   /* the owner's to drop, if it gives up */
};

/* Chooses by what is known of the adapter, which need not be open. */
wmsm_status ntt_selection_prefer(struct ntt_selection *selection, const struct adapter *adapter,
                                 wmsm_error *error);

/* Chooses, and has the kernels compiled and tested. */
wmsm_status ntt_selection_settle(struct ntt_selection *selection, struct adapter *adapter,
                                 wmsm_error *error);

void ntt_selection_report(const struct ntt_selection *selection, wmsm_job *job);

#endif
