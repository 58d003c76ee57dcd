#include "search/record.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum { LONGEST_LINE = 4096, LARGEST_EXPONENT = 1000 };

static const char BLANKS[] = " \t";

struct reading {
    struct record *record;
    const char *path;
    FILE *file;
    size_t number;
    char line[LONGEST_LINE];
};

_Noreturn static void refuse(const struct reading *reading, const char *cause, const char *detail)
{
    fclose(reading->file);
    program_fail(reading->record->program, "%s: line %zu: %s%s", reading->path, reading->number,
                 cause, detail);
}

/* A line ends with LF, CRLF or CR, which is left out. */
static bool next_line(struct reading *reading)
{
    size_t length = 0;
    int byte = 0;
    reading->number++;
    while ((byte = getc(reading->file)) != EOF && byte != '\n' && byte != '\r') {
        if (byte == '\0' || length + 1 == sizeof reading->line)
            refuse(reading, "not a line of a grid's .out file", "");
        reading->line[length++] = (char)byte;
    }
    reading->line[length] = '\0';
    if (ferror(reading->file))
        refuse(reading, "can't read it: ", strerror(errno));
    int next = byte == '\r' ? getc(reading->file) : '\n';
    if (next != '\n')
        ungetc(next, reading->file);
    return byte != EOF || length > 0;
}

/* The text after "key=" at the start of a word, or NULL. */
static const char *find_value(const char *line, const char *key)
{
    size_t length = strlen(key);
    for (const char *at = line; (at = strstr(at, key)); at++)
        if (at[length] == '=' &&
            (at == line || (unsigned char)at[-1] > '~' || strchr(BLANKS, at[-1])))
            return at + length + 1;
    return NULL;
}

static bool take_number(const char *text, double *number)
{
    char *end = NULL;
    *number = text ? strtod(text, &end) : NAN;
    return isfinite(*number) && end > text && strchr(BLANKS, *end);
}

static bool has_our_metric(const struct search *search, const char *line)
{
    const char *name = find_value(line, "metric");
    const char *ours = search->metric->name;
    return name ? strcspn(name, BLANKS) == strlen(ours) && strncmp(name, ours, strlen(ours)) == 0
                : search->metric->score == CSVM_ACCURACY;
}

/* NULL, or why the line is not a point of a search like this one. */
static const char *parse_point(const struct search *search, const char *line, struct point *point)
{
    *point = (struct point){.values = {search->axes[CSVM_AXIS_TYPE].values[0]},
                            .state = CSVM_POINT_DONE,
                            .is_resumed = true};
    if (!take_number(find_value(line, "rate"), &point->rate))
        return "no rate=NUMBER";
    if (!has_our_metric(search, line))
        return "its metric is not that of this search";
    for (size_t axis = 0; axis < CSVM_AXES; axis++) {
        const char *value = find_value(line, axis_key(axis));
        if (!value && search_shows(search, axis))
            return "it lacks an axis of this search";
        if (value && axis != CSVM_AXIS_TYPE && !search_shows(search, axis))
            return "it has an axis that this search lacks";
        if (value && !(take_number(value, &point->values[axis]) &&
                       fabs(point->values[axis]) <= LARGEST_EXPONENT))
            return "an exponent is not a number from -1000 to 1000";
    }
    return NULL;
}

static bool has_our_type(const struct search *search, const struct point *point)
{
    const struct axis *types = &search->axes[CSVM_AXIS_TYPE];
    return axis_find(types, point->values[CSVM_AXIS_TYPE]) < types->count;
}

static bool is_remark(const char *line)
{
    return strchr("#", line[strspn(line, BLANKS)]) != NULL;
}

void record_resume(struct record *record, const char *path, FILE *report)
{
    struct reading reading = {record, path, fopen(path, "re")};
    if (!reading.file)
        program_fail(record->program, "can't open the file to resume, %s: %s", path,
                     strerror(errno));
    while (next_line(&reading)) {
        if (is_remark(reading.line))
            continue;
        struct point point;
        const char *fault = parse_point(record->search, reading.line, &point);
        if (fault)
            refuse(&reading, "can't resume: ", fault);
        if (!has_our_type(record->search, &point))
            continue;
        struct point *on_grid = search_find(record->search, point.values);
        if (on_grid) {
            memcpy(point.at, on_grid->at, sizeof point.at);
            *on_grid = point;
        }
        search_report(record->search, &point, report);
    }
    fclose(reading.file);
}

static bool is_regular(const char *path)
{
    struct stat status;
    return strcmp(path, "-") != 0 && (stat(path, &status) != 0 || S_ISREG(status.st_mode));
}

static void keep_other_lines(struct record *record)
{
    struct reading reading = {record, record->path, fopen(record->path, "re")};
    if (!reading.file)
        return;
    FILE *kept = open_memstream(&record->kept, &record->kept_size);
    while (kept && next_line(&reading)) {
        struct point point;
        if (parse_point(record->search, reading.line, &point) ||
            !has_our_type(record->search, &point) || !search_find(record->search, point.values))
            fprintf(kept, "%s\n", reading.line);
    }
    fclose(reading.file);
    if (!kept || fclose(kept) != 0)
        program_fail(record->program, "out of memory");
}

static void format_line(const struct search *search, const struct point *point, char *line)
{
    bool is_plain = search->metric->score == CSVM_ACCURACY;
    search_name_point(search, point, line);
    size_t length = strlen(line);
    snprintf(line + length, LINE_SIZE - length, " rate=%s%s%s\n", spell_float(point->rate).text,
             is_plain ? "" : " metric=", is_plain ? "" : search->metric->name);
}

static void write_whole(const struct record *record)
{
    struct program *program = record->program;
    program_open_output(program, record->path);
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
