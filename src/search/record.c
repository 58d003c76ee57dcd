#include "search/record.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum { LARGEST_EXPONENT = 1000 };

static const char HEADING[] = "# svm-grid search=";

/* NULL, or why the line is not a point of a search like this one. */
static const char *parse_point(const struct search *search, const char *line, struct point *point)
{
    *point = (struct point){.values = {search->axes[CSVM_AXIS_TYPE].values[0]},
                            .state = line_says(line, "converged", "no") ? CSVM_POINT_UNCONVERGED
                                                                        : CSVM_POINT_DONE,
                            .rate = line_number(line, "rate"),
                            .is_resumed = true};
    if (isnan(point->rate))
        return "no rate=NUMBER";
    if (line_has(line, "metric") ? !line_says(line, "metric", csvm_score_name(search->metric))
                                 : search->metric != CSVM_ACCURACY)
        return "its metric is not that of this search";
    for (size_t axis = 0; axis < CSVM_AXES; axis++) {
        bool has_axis = line_has(line, axis_key(axis));
        if (!has_axis && search_shows(search, axis))
            return "it lacks an axis of this search";
        if (has_axis && axis != CSVM_AXIS_TYPE && !search_shows(search, axis))
            return "it has an axis that this search lacks";
        if (has_axis)
            point->values[axis] = line_number(line, axis_key(axis));
        if (!(fabs(point->values[axis]) <= LARGEST_EXPONENT))
            return "an exponent is not a number from -1000 to 1000";
    }
    return NULL;
}

static bool has_our_type(const struct search *search, const struct point *point)
{
    const struct axis *types = &search->axes[CSVM_AXIS_TYPE];
    return axis_find(types, point->values[CSVM_AXIS_TYPE]) < types->count;
}

static bool is_heading(const char *line)
{
    return strstr(line, HEADING) != NULL;
}

static struct spelling spell_fingerprint(const struct record *record)
{
    struct spelling spelling;
    snprintf(spelling.text, sizeof spelling.text, "%016llx",
             (unsigned long long)record->fingerprint);
    return spelling;
}

/* The heading gives the type if the points do not. */
static void check_heading(const struct record *record, struct record_lines *lines)
{
    const struct axis *types = &record->search->axes[CSVM_AXIS_TYPE];
    if (line_has(lines->line, "s") &&
        axis_find(types, line_number(lines->line, "s")) == types->count)
        lines_refuse(lines, "can't resume: ", "it records a search of another type");
    if (!line_says(lines->line, "search", spell_fingerprint(record).text))
        lines_refuse(lines, "can't resume: ",
                     "it records a search with other data, folds, weights, kernel or options");
}

/* Checks each heading and passes over it, since records may have been joined. */
static bool next_line(const struct record *record, struct record_lines *lines)
{
    while (lines_next(lines)) {
        if (!is_heading(lines->line))
            return true;
        check_heading(record, lines);
    }
    return false;
}

bool record_lacks_folds(struct record_lines *lines)
{
    while (lines_next(lines)) {
        if (is_heading(lines->line) || !line_is_remark(lines->line)) {
            lines->is_put_back = true;
            return !line_has(lines->line, "folds");
        }
    }
    return false;
}

void record_resume(struct record *record, struct record_lines *lines, FILE *report)
{
    while (next_line(record, lines)) {
        if (line_is_remark(lines->line))
            continue;
        struct point point;
        const char *fault = parse_point(record->search, lines->line, &point);
        if (fault)
            lines_refuse(lines, "can't resume: ", fault);
        if (!has_our_type(record->search, &point))
            continue;
        struct point *on_grid = search_find(record->search, point.values);
        if (on_grid) {
            memcpy(point.at, on_grid->at, sizeof point.at);
            *on_grid = point;
        }
        search_report(record->search, &point, report);
    }
    lines_close(lines);
}

static bool is_regular(const char *path)
{
    struct stat status;
    return strcmp(path, "-") != 0 && (stat(path, &status) != 0 || S_ISREG(status.st_mode));
}

static void keep_line(struct record *record, const char *line)
{
    size_t room = strlen(line) + sizeof "\n";
    if (record->kept_length + room > record->kept_capacity) {
        record->kept_capacity = 2 * (record->kept_length + room);
        if (!(record->kept = realloc(record->kept, record->kept_capacity)))
            program_fail(record->program, "out of memory");
    }
    record->kept_length += (size_t)snprintf(record->kept + record->kept_length, room, "%s\n", line);
}

static void keep_other_lines(struct record *record)
{
    struct record_lines lines;
    if (!lines_open(&lines, record->program, record->path))
        return;
    while (next_line(record, &lines)) {
        struct point point;
        if (parse_point(record->search, lines.line, &point) ||
            !has_our_type(record->search, &point) || !search_find(record->search, point.values))
            keep_line(record, lines.line);
    }
    lines_close(&lines);
}

static void format_line(const struct search *search, const struct point *point, char *line)
{
    bool is_plain = search->metric == CSVM_ACCURACY;
    search_name_point(search, point, line);
    size_t length = strlen(line);
    snprintf(line + length, LINE_SIZE - length, " rate=%s%s%s%s\n", spell_float(point->rate).text,
             is_plain ? "" : " metric=", is_plain ? "" : csvm_score_name(search->metric),
             point->state == CSVM_POINT_UNCONVERGED ? " converged=no" : "");
}

static void write_heading(const struct record *record, csvm_output *output)
{
    csvm_output_text(output, HEADING);
    csvm_output_text(output, spell_fingerprint(record).text);
    if (!search_shows(record->search, CSVM_AXIS_TYPE)) {
        csvm_output_text(output, " s=");
        csvm_output_number(output, record->search->axes[CSVM_AXIS_TYPE].values[0]);
    }
    if (record->folds) {
        csvm_output_text(output, " folds=");
        csvm_output_text(output, record->folds);
    }
    csvm_output_text(output, "\n");
}

static void write_whole(const struct record *record)
{
    struct program *program = record->program;
    program_open_output(program, record->path);
    write_heading(record, program->output);
    if (record->kept)
        csvm_output_text(program->output, record->kept);
    for (size_t i = 0; i < record->search->count; i++) {
        char line[LINE_SIZE];
        if (isnan(record->search->points[i].rate))
            continue;
        format_line(record->search, &record->search->points[i], line);
        csvm_output_text(program->output, line);
    }
    program_commit_output(program);
}

/* A pipe or a device cannot be put in order later, so it is written only at the end. */
void record_open(struct record *record, bool is_resuming)
{
    if (!record->path || !is_regular(record->path))
        return;
    if (is_resuming)
        keep_other_lines(record);
    write_whole(record);
    if (!(record->file = fopen(record->path, "ae")))
        program_fail(record->program, "can't open output file %s: %s", record->path,
                     strerror(errno));
}

void record_append(struct record *record, const struct point *point)
{
    char line[LINE_SIZE];
    if (!record->file)
        return;
    format_line(record->search, point, line);
    if (fputs(line, record->file) == EOF || fflush(record->file) != 0)
        program_fail(record->program, "can't write to %s: %s", record->path, strerror(errno));
}

void record_close(struct record *record)
{
    if (record->file)
        fclose(record->file);
    if (record->path)
        write_whole(record);
    free(record->kept);
}
