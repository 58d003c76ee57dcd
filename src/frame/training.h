/* The encoder, as it is fitted to a frame. */
#ifndef FRAME_TRAINING_H
#define FRAME_TRAINING_H

#include "frame/plan.h"

/* As csvm_frame_encode and csvm_frame_encode_labels, once the frame has its rows. NULL on failure.
 */
csvm_data *encode_to_train(csvm_context *context, const struct plan *plan);
csvm_data *encode_labels(csvm_context *context, const struct plan *plan);

#endif
