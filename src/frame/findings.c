#include "frame/findings.h"

static const struct {
    const char *heading;
    const char *override; /* NULL for the log; for a warning, the option that overrides it, or "" */
} PHRASES[FINDINGS] = {
    [NUMBERS] = {"numbers"},
    [ANGLES] = {"angles, as cosine and sine"},
    [TEXT] = {"text, as indicators"},
    [IDENTIFIER] = {"left out, since they only identify a row", "features"},
    [EMPTY] = {"left out, since they have no values", ""},
    [TIMES] = {"time, by which folds are cut"},
    [CALENDAR] = {"left out, since they repeat the time"},
    [DERIVED] = {"from the past and the time"},
    [WORD_CODES] = {"words taken for no value"},
    [NUMBER_CODES] = {"numbers taken for codes that mean no value", "real"},
    [WILD_CELLS] = {"wild cells taken for no value", "real"},
    [SLIPS] = {"rare spellings taken for slips", "real"},
    [LOOKALIKES] = {"kept apart, though they differ only in case, blanks or Unicode form", ""},
};

struct text *add_doubt(struct findings *findings, const struct frame_column *cells, size_t line)
{
    if (findings->doubts.length > MESSAGE_SIZE / 2) {
        list_add(&findings->unexplained, "'%.40s'", cells->name);
        return NULL;
    }
    if (findings->doubted) {
        text_format(&findings->doubts,
                    ". Also %s %zu, column %zu, '%.100s': ", findings->frame->file ? "line" : "row",
                    line, cells->position + 1, cells->name);
    } else {
        findings->doubted = cells;
        findings->doubted_line = line;
    }
    return &findings->doubts;
}

bool raise_doubts(struct findings *findings)
{
    csvm_context *context = findings->context;
    if (!findings->doubted)
        return context_ok(context);
    if (findings->unexplained.count > 0)
        text_format(&findings->doubts, ". Also in doubt: %s; %s with no column serves them all",
                    list_end(context, &findings->unexplained),
                    spelled(context, "missing", NULL, NULL).text);
    return text_check(context, &findings->doubts) &&
           fail_in_column(context, findings->frame, findings->doubted, findings->doubted_line, "%s",
                          findings->doubts.bytes);
}

static void warn_of(struct findings *findings, enum finding finding)
{
    csvm_context *context = findings->context;
    const char *heading = PHRASES[finding].heading;
    const char *list = list_end(context, &findings->lists[finding]);
    csvm_cause cause = finding <= EMPTY  ? CSVM_LEFT_OUT
                       : finding < SLIPS ? CSVM_VALUES_MISSING
                                         : CSVM_AMBIGUOUS;
    if (*PHRASES[finding].override)
        warn_about(context, cause, NULL, "%s: %s; %s overrides", heading, list,
                   spelled(context, PHRASES[finding].override, NULL, NULL).text);
    else
        warn_about(context, cause, NULL, "%s: %s", heading, list);
}

void tell_findings(struct findings *findings, const struct column *label, size_t rows)
{
    csvm_context *context = findings->context;
    struct text log = {0};
    text_format(&log, "%s: %zu rows used, %zu skipped\nlabel: %s (%s)\n",
                frame_name(findings->frame), rows, findings->skipped, label->name,
                label->words.count > 0 ? "words"
                : label->period > 0    ? "angles"
                                       : "numbers");
    for (enum finding finding = 0; finding < WITH_GAPS; finding++)
        if (findings->lists[finding].count > 0 && !PHRASES[finding].override)
            text_format(&log, "%s: %s\n", PHRASES[finding].heading,
                        list_end(context, &findings->lists[finding]));
    if (text_check(context, &log))
        context_log(context, log.bytes);
    text_free(&log);
    for (enum finding finding = 0; finding < WITH_GAPS; finding++)
        if (findings->lists[finding].count > 0 && PHRASES[finding].override)
            warn_of(findings, finding);
    if (findings->skipped > 0)
        warn_about(context, CSVM_VALUES_MISSING, label->name,
                   "%zu row(s) with no label are skipped", findings->skipped);
    if (findings->gaps > 0)
        warn_about(context, CSVM_VALUES_MISSING, NULL,
                   "%zu missing value(s) become the training mean, in: %s", findings->gaps,
                   list_end(context, &findings->lists[WITH_GAPS]));
}

void findings_free(struct findings *findings)
{
    for (size_t finding = 0; finding < FINDINGS; finding++)
        text_free(&findings->lists[finding].text);
    text_free(&findings->doubts);
    text_free(&findings->unexplained.text);
}
