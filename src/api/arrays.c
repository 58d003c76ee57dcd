/* csvm.h: data from arrays. */
#include "api/export.h"

#include "data/arrays.h"

csvm_status csvm_data_borrow(csvm_context *context, const csvm_array *array, const double *labels,
                             csvm_data **data)
{
    context_begin(context);
    struct view rows = {.count = array->rows,
                        .doubles = array->floats ? NULL : array->doubles,
                        .floats = array->floats,
                        .width = array->columns,
                        .starts = array->starts,
                        .columns = array->indices,
                        .is_kernel = array->is_kernel && !array->starts};
    *data = data_borrow(context, rows, labels);
    return context->status;
}

csvm_status csvm_data_from_dense(csvm_context *context, size_t rows, size_t columns,
                                 const double *values, const double *labels, csvm_data **data)
{
    context_begin(context);
    *data = data_copy(context, (struct view){rows, .doubles = values, .width = columns}, labels);
    return context->status;
}

csvm_status csvm_data_from_floats(csvm_context *context, size_t rows, size_t columns,
                                  const float *values, const double *labels, csvm_data **data)
{
    context_begin(context);
    *data = data_copy(context, (struct view){rows, .floats = values, .width = columns}, labels);
    return context->status;
}

csvm_status csvm_data_from_sparse(csvm_context *context, size_t rows, const size_t *starts,
                                  const int *columns, const double *values, const double *labels,
                                  csvm_data **data)
{
    context_begin(context);
    *data = data_copy(context,
                      (struct view){rows, .doubles = values, .starts = starts, .columns = columns},
                      labels);
    return context->status;
}
