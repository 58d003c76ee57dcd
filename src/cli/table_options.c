#include "cli/table_options.h"

#include "cli/csv.h"

enum { TRAINS = 1, PREDICTS = 2 };

static const struct {
    const char *name;
    csvm_setting setting;
    int uses;
} OPTIONS[] = {
    {"--label", CSVM_SET_LABEL, TRAINS},
    {"--features", CSVM_SET_FEATURES, TRAINS},
    {"--ignore", CSVM_SET_IGNORE, TRAINS},
    {"--angles", CSVM_SET_ANGLES, TRAINS},
    {"--words", CSVM_SET_WORDS, TRAINS},
    {"--real", CSVM_SET_REAL, TRAINS},
    {"--time", CSVM_SET_TIME, TRAINS},
    {"--by", CSVM_SET_BY, TRAINS},
    {"--ahead", CSVM_SET_AHEAD, TRAINS},
    {"--lags", CSVM_SET_LAGS, TRAINS},
    {"--time-format", CSVM_SET_TIME_FORMAT, TRAINS | PREDICTS},
    {"--missing", CSVM_SET_MISSING, TRAINS | PREDICTS},
    {"--decimal", CSVM_SET_DECIMAL, TRAINS | PREDICTS},
    {"--keep", CSVM_SET_KEEP, PREDICTS},
};

csvm_encoding *table_encoding(struct program *program, struct table_request *request)
{
    if (!request->encoding && !(request->encoding = csvm_encoding_new()))
        program_fail(program, "out of memory");
    return request->encoding;
}

static void add_setting(struct program *program, struct table_request *request,
                        csvm_setting setting, const char *text)
{
    program_check(program, csvm_encoding_parse(program->context, table_encoding(program, request),
                                               setting, text, split_csv));
}

static bool take_option(struct arguments *arguments, struct table_request *request, int use)
{
    for (size_t i = 0; i < sizeof OPTIONS / sizeof *OPTIONS; i++) {
        if (!(OPTIONS[i].uses & use) || !arguments_is(arguments, OPTIONS[i].name))
            continue;
        add_setting(arguments->program, request, OPTIONS[i].setting, arguments_text(arguments));
        request->label = OPTIONS[i].setting == CSVM_SET_LABEL ? arguments->value : request->label;
        request->has_time |= OPTIONS[i].setting == CSVM_SET_TIME;
        request->option = arguments->option;
        return true;
    }
    return false;
}

bool take_table_option(struct arguments *arguments, struct table_request *request)
{
    if (!arguments_is_flag(arguments, "--wrap"))
        return take_option(arguments, request, TRAINS);
    csvm_options_set(arguments->program->context, arguments->program->options, CSVM_WRAP, 1);
    return true;
}

bool take_test_table_option(struct arguments *arguments, struct table_request *request)
{
    return take_option(arguments, request, PREDICTS);
}

csvm_data *read_table(struct program *program, struct table_request *request, const char *path,
                      csvm_table rest)
{
    add_setting(program, request, CSVM_SET_RING, rest.ring);
    add_setting(program, request, CSVM_SET_WEIGHTS, rest.weights);
    add_setting(program, request, CSVM_SET_GROUPS, rest.groups);
    csvm_data *data = NULL;
    program_check(program, csvm_file_encode(program->context, path, split_csv, request->encoding,
                                            program->options, &data));
    csvm_encoding_free(request->encoding);
    request->encoding = NULL;
    return data;
}
