#include "cli/csv.h"

#include <csv.h>
#include <stdlib.h>
#include <string.h>

enum { BUFFER_STEP = 1 << 16 };

static const char QUOTED[] = ",;\" \t\r\n";

int split_csv(const char *text, size_t length, char separator, csvm_cell_callback *cell,
              csvm_row_callback *row, void *user)
{
    struct csv_parser parser;
    if (csv_init(&parser, CSV_APPEND_NULL) != 0)
        return 1;
    csv_set_delim(&parser, (unsigned char)separator);
    csv_set_blk_size(&parser, BUFFER_STEP);
    bool ok = csv_parse(&parser, text, length, cell, row, user) == length &&
              csv_fini(&parser, cell, row, user) == 0;
    csv_free(&parser);
    return !ok;
}

static void write_cell(struct program *program, const char *prefix, const char *text,
                       bool is_number)
{
    const char *first = *prefix ? prefix : text + strspn(text, " \n");
    bool is_formula = !is_number && *first && strchr("=+-@\t\r", *first);
    if (!is_formula && !*prefix && !strpbrk(text, QUOTED)) {
        csvm_output_text(program->output, text);
        return;
    }
    size_t room = strlen(prefix) + strlen(text) + sizeof "'";
    char *plain = program_allocate(program, 3 * room + 2, 1);
    char *quoted = plain + room;
    size_t length = (size_t)snprintf(plain, room, "%s%s%s", is_formula ? "'" : "", prefix, text);
    bool needs_quotes = strpbrk(plain, QUOTED) != NULL;
    if (needs_quotes)
        csv_write(quoted, 2 * room + 1, plain, length);
    csvm_output_text(program->output, needs_quotes ? quoted : plain);
    free(plain);
}

void write_text_cell(struct program *program, const char *prefix, const char *text)
{
    write_cell(program, prefix, text, false);
}

void write_kept_cell(struct program *program, const char *text)
{
    const char *digits = text + (*text == '-' || *text == '+');
    const char *end = digits + strspn(digits, "0123456789.,");
    bool has_digits = end > digits;
    if (*end == 'e' || *end == 'E')
        end += 1 + (end[1] == '-' || end[1] == '+');
    write_cell(program, "", text, has_digits && end[strspn(end, "0123456789")] == '\0');
}

void write_label(struct program *program, const char *prefix, const char *word, double label)
{
    if (word) {
        write_text_cell(program, prefix, word);
    } else {
        csvm_output_text(program->output, prefix);
        csvm_output_number(program->output, label);
    }
}
