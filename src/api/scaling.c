/* csvm.h: scaling. */
#include "api/export.h"

#include "io/scaling_files.h"

csvm_status csvm_scaling_new(csvm_context *context, double lower, double upper,
                             csvm_scaling **scaling)
{
    context_begin(context);
    *scaling = scaling_new(context, (struct interval){lower, upper});
    return context->status;
}

csvm_status csvm_scaling_set_label_limits(csvm_context *context, csvm_scaling *scaling,
                                          double lower, double upper)
{
    context_begin(context);
    scaling_set_label_limits(context, scaling, (struct interval){lower, upper});
    return context->status;
}

csvm_status csvm_scaling_load(csvm_context *context, csvm_scaling *scaling, const char *path)
{
    context_begin(context);
    ranges_load(context, scaling, path);
    return context->status;
}

csvm_status csvm_scaling_observe(csvm_context *context, csvm_scaling *scaling,
                                 const csvm_data *batch)
{
    context_begin(context);
    scaling_observe(context, scaling, batch);
    return context->status;
}

csvm_status csvm_scaling_settle(csvm_context *context, csvm_scaling *scaling)
{
    context_begin(context);
    scaling_settle(context, scaling);
    return context->status;
}

csvm_status csvm_scaling_write_ranges(csvm_context *context, const csvm_scaling *scaling,
                                      csvm_output *output)
{
    context_begin(context);
    ranges_write(context, scaling, output);
    return context->status;
}

csvm_status csvm_scaling_write_rows(csvm_context *context, csvm_scaling *scaling,
                                    const csvm_data *batch, csvm_output *output)
{
    context_begin(context);
    scaled_rows_write(context, scaling, batch, output);
    return context->status;
}

void csvm_scaling_free(csvm_scaling *scaling)
{
    scaling_free(scaling);
}
