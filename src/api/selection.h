/* Which variant runs: what the caller asks for, else what was tuned, else the adapter's profile;
 * and `narrow` if that fails its self-test. */
#ifndef WMSM_API_SELECTION_H
#define WMSM_API_SELECTION_H

#include "api/lane.h"

/* The tuning that asks for exactly this variant. */
wmsm_tuning tuning_of(const struct variant *variant);

/* The first choice, with no test. */
wmsm_status selection_prefer(wmsm_context *context, uint32_t adapter, const struct group *group,
                             const wmsm_tuning *asked, struct selection *selection,
                             wmsm_error *error);

/* The same with no regard to what was tuned. */
wmsm_status selection_untuned(wmsm_context *context, uint32_t adapter, const struct group *group,
                              const wmsm_tuning *asked, struct variant *variant, wmsm_error *error);

/* Sets `lane->selection` to a variant that has passed its self-test, and ends the stage
 * LANE_SELECTING; after that it does nothing. `loaded` is the layout that the bases already lie in,
 * which is kept if it can be, or WMSM_FIELD_AUTO. */
wmsm_status selection_settle(struct lane *lane, const struct group *group, const wmsm_tuning *asked,
                             wmsm_field loaded, wmsm_error *error);

#endif
