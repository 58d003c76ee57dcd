#include "cli/table_options.h"

#include <stdlib.h>
#include <string.h>

#include "cli/csv.h"

static const char *const LIST_OPTIONS[LISTS] = {[FEATURES_LIST] = "--features",
                                                [IGNORE_LIST] = "--ignore",
                                                [ANGLES_LIST] = "--angles",
                                                [MISSING_LIST] = "--missing"};

static void add_line(struct program *program, char **list, const char *line)
{
    size_t room = (*list ? strlen(*list) + 1 : 0) + strlen(line) + 1;
    char *longer = program_allocate(program, room, 1);
    snprintf(longer, room, "%s%s%s", *list ? *list : "", *list ? "\n" : "", line);
    free(*list);
    *list = longer;
}

bool take_table_option(struct arguments *arguments, struct table_request *request)
{
    size_t list = 0;
    while (list < LISTS && !arguments_is(arguments, LIST_OPTIONS[list]))
        list++;
    if (list < LISTS)
        add_line(arguments->program, &request->lists[list], arguments_text(arguments));
    else if (arguments_is(arguments, "--label"))
        request->label = arguments_text(arguments);
    else if (arguments_is_flag(arguments, "--wrap"))
        request->wraps = true;
    else
        return false;
    request->option = arguments->option;
    return true;
}

csvm_data *read_table(struct program *program, struct table_request *request, const char *path,
                      csvm_table rest)
{
    rest.split = split_csv;
    rest.label = request->label;
    rest.features = request->lists[FEATURES_LIST];
    rest.ignore = request->lists[IGNORE_LIST];
    rest.angles = request->lists[ANGLES_LIST];
    rest.missing = request->lists[MISSING_LIST];
    rest.wraps = request->wraps;
    csvm_data *data = NULL;
    program_check(program,
                  csvm_data_read_table(program->context, path, &rest, program->options, &data));
    for (size_t list = 0; list < LISTS; list++) {
        free(request->lists[list]);
        request->lists[list] = NULL;
    }
    return data;
}
