#include "learn/class_log.h"

#include "model/types.h"

static void add_labelled(struct text *text, const char *words, const struct training *training,
                         int place)
{
    text_add(text, words);
    add_label(text, training->data->columns, training->ring.labels[place % training->ring.size]);
}

static void add_class_counts(struct text *text, const struct training *training)
{
    size_t counts[MOST_CLASSES] = {0};
    for (size_t i = 0; i < training->present.count; i++)
        counts[training->class_of_row[training->present.rows[i]]]++;
    for (size_t c = 0; c < training->class_count; c++) {
        text_add(text, c == 0 ? "rows by class: " : ", ");
        add_label(text, training->data->columns, training->class_labels[c]);
        text_format(text, ": %zu", counts[c]);
    }
    text_add(text, "\n");
}

static void add_ring(struct text *text, const struct training *training)
{
    const csvm_ring *ring = &training->ring;
    int last = ring->size - 1;
    text_format(text, "ring of %d:", ring->size);
    for (int place = 0; place <= last; place++)
        add_labelled(text, " ", training, place);
    add_labelled(text, "; ", training, last);
    add_labelled(text, " is next to ", training, 0);
    add_labelled(text, " and opposite ", training, last + ring->size / 2);
    if (ring->size % 2 == 1)
        add_labelled(text, " and ", training, last + ring->size / 2 + 1);
    if (ring->period > 0)
        text_format(text, "; period %.15g", ring->period);
    text_add(text, "\n");
}

static void warn_of_classes(csvm_context *context, const struct training *training,
                            const csvm_options *options)
{
    uint32_t order[MOST_CLASSES];
    if (training_class_order(training, training->present, order) == 1)
        warn_about(context, CSVM_ONE_CLASS_ONLY, NULL,
                   "training data in only one class, which the model will predict");
    for (size_t i = 0; i < options->weight_count; i++)
        if (training_class_of(training, options->weights[i].label) == training->class_count)
            warn_about(context, CSVM_UNKNOWN_CLASS, "w",
                       "class label %.15g specified in weight is not found",
                       options->weights[i].label);
}

bool announce_classes(csvm_context *context, const struct training *training,
                      const csvm_options *options)
{
    if (!type_has(options->type, CSVM_HAS_CLASSES))
        return true;
    struct text text = {0};
    if (training->ring.is_continuous)
        text_format(&text,
                    "the labels are angles of period %.15g; read the angular error, since accuracy "
                    "and steps count in %d sectors\n",
                    training->ring.period, training->ring.size);
    else if (training->ring.size > 0)
        add_ring(&text, training);
    if (is_table(training->data->columns) && !training->ring.is_continuous)
        add_class_counts(&text, training);
    if (text_check(context, &text)) {
        context_log(context, text.bytes);
        warn_of_classes(context, training, options);
    }
    text_free(&text);
    return context_ok(context);
}
