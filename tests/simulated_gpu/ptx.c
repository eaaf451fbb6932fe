#include "ptx.h"

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_NAMES = 64, MOST_INSTRUCTIONS = 64, NAME_BYTES = 32, OPERANDS = 4 };

typedef enum { MOVE, LOAD_BYTE, ADD, MULTIPLY_ADD, AT_LEAST, COUNT, RETURN } Operation;

static const struct {
    const char *name;
    Operation operation;
} OPERATIONS[] = {
    {"mov.u32", MOVE},
    {"ld.param.u32", MOVE},
    {"ld.param.u64", MOVE},
    {"cvt.u64.u32", MOVE},
    {"ld.u8", LOAD_BYTE},
    {"add.u64", ADD},
    {"mad.lo.u32", MULTIPLY_ADD},
    {"mad.wide.u32", MULTIPLY_ADD},
    {"setp.ge.u32", AT_LEAST},
    {"red.add.u32", COUNT},
    {"ret", RETURN},
};

typedef union {
    uint64_t number;
    uint8_t *byte;
    uint32_t *word;
} Value;

typedef struct {
    Operation operation;
    const Value *guard;
    Value *operands[OPERANDS];
} Instruction;

// Registers, parameters and constants are all values with a name.
typedef struct {
    char names[MOST_NAMES][NAME_BYTES];
    Value values[MOST_NAMES];
    size_t name_count, length;
    Instruction code[MOST_INSTRUCTIONS];
} Kernel;

static Value *value_named(Kernel *kernel, const char *name) {
    size_t i = 0;
    while (i < kernel->name_count && strcmp(kernel->names[i], name) != 0)
        i++;
    if (i == kernel->name_count) {
        snprintf(kernel->names[kernel->name_count++], NAME_BYTES, "%s", name);
        kernel->values[i].number = strtoull(name, NULL, 10);
    }
    return &kernel->values[i];
}

// Copies the next word before `end` into `word`, and gives what follows it.
static const char *next_word(const char *at, const char *end, char *word) {
    static const char separators[] = " \n,[](){;";
    at += strspn(at, separators);
    snprintf(word, NAME_BYTES, "%.*s", at < end ? (int)strcspn(at, separators) : 0, at);
    return at + strlen(word);
}

static bool parse_statement(Kernel *kernel, const char *at, const char *end) {
    Instruction instruction = {0};
    char word[NAME_BYTES];
    at = next_word(at, end, word);
    if (strcmp(word, ".reg") == 0)
        return true;
    if (*word == '@') {
        instruction.guard = value_named(kernel, word + 1);
        at = next_word(at, end, word);
    }
    for (size_t i = 0; i < sizeof OPERATIONS / sizeof *OPERATIONS; i++) {
        if (strcmp(OPERATIONS[i].name, word) != 0)
            continue;
        instruction.operation = OPERATIONS[i].operation;
        for (size_t n = 0; n < OPERANDS; n++) {
            at = next_word(at, end, word);
            instruction.operands[n] = value_named(kernel, word);
        }
        kernel->code[kernel->length++] = instruction;
        return true;
    }
    return false;
}

static bool parse(Kernel *kernel, const char *text, void **parameters) {
    const char *body = strchr(text, '{');
    for (const char *at = text; (at = strstr(at, ".param")) && at < body; parameters++) {
        char type[NAME_BYTES];
        char name[NAME_BYTES];
        at = next_word(next_word(at + strlen(".param"), body, type), body, name);
        memcpy(value_named(kernel, name), *parameters, strcmp(type, ".u64") == 0 ? 8 : 4);
    }
    for (const char *end; (end = strchr(body, ';')); body = end + 1)
        if (!parse_statement(kernel, body, end))
            return false;
    return true;
}

static void run_thread(const Kernel *kernel) {
    for (const Instruction *step = kernel->code; step < kernel->code + kernel->length; step++) {
        Value *const *operand = step->operands;
        if (step->guard && !step->guard->number)
            continue;
        switch (step->operation) {
        case MOVE:
            *operand[0] = *operand[1];
            break;
        case LOAD_BYTE:
            operand[0]->number = *operand[1]->byte;
            break;
        case ADD:
            operand[0]->number = operand[1]->number + operand[2]->number;
            break;
        case MULTIPLY_ADD:
            operand[0]->number = operand[1]->number * operand[2]->number + operand[3]->number;
            break;
        case AT_LEAST:
            operand[0]->number = operand[1]->number >= operand[2]->number;
            break;
        case COUNT:
            *operand[0]->word += (uint32_t)operand[1]->number;
            break;
        case RETURN:
            return;
        }
    }
}

bool ptx_run(const char *kernel_text, unsigned blocks, unsigned threads, void **parameters) {
    Kernel kernel = {0};
    if (!parse(&kernel, kernel_text, parameters))
        return false;
    Value *block = value_named(&kernel, "%ctaid.x");
    Value *thread = value_named(&kernel, "%tid.x");
    value_named(&kernel, "%ntid.x")->number = threads;
    for (block->number = 0; block->number < blocks; block->number++)
        for (thread->number = 0; thread->number < threads; thread->number++)
            run_thread(&kernel);
    return true;
}
