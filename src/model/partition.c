#include "model/partition.h"

void partition_values(const struct partition *partition, struct row row, double *values)
{
    for (size_t j = 0, at = 0; j < partition->feature_count; j++) {
        while (at < row.count && row.entries[at].index < partition->features[j])
            at++;
        bool has_it = at < row.count && row.entries[at].index == partition->features[j];
        values[j] = has_it ? row.entries[at].value : 0;
    }
}

double plane_side(const double *plane, const double *values, size_t count)
{
    double sum = 0;
    for (size_t j = 0; j < count; j++)
        sum += plane[j] * values[j];
    return sum - plane[count];
}

size_t partition_region(const struct partition *partition, struct row row)
{
    double values[MOST_CUT_FEATURES];
    partition_values(partition, row, values);
    size_t first = 0;
    for (size_t end = partition->regions; end - first > 1;) {
        bool is_later = plane_side(partition_plane(partition, first, end), values,
                                   partition->feature_count) > 0;
        *(is_later ? &first : &end) = partition_middle(first, end);
    }
    return first;
}
