/* Finds the command, reads its options, runs it, and turns the outcome into an exit status. */
#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/suggest.h"
#include "base/timing.h"
#include "cli/command.h"
#include "cli/console.h"
#include "cli/output_folder.h"
#include "draw/gl/texture_decoding.h"
#include "input/browser/compile_wgsl.h"
#include "shader/program/wgsl.h"

#define COMMAND_ADDRESS(name) &command_##name,
static const command *const commands[] = {COMMANDS(COMMAND_ADDRESS)};

static void print_overview(FILE *stream) {
    fputs("norma renders surfaces with no GPU and measures their normals against the exact ones.\n\n"
          "Usage: norma COMMAND [OPTION]...\n\nCommands:\n",
          stream);
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        fprintf(stream, "  %-8s  %s\n", commands[i]->name, commands[i]->summary);
    fputs("\nExamples:\n", stream);
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        fprintf(stream, "  %s\n", commands[i]->example);
    fputs("\nExit status:\n"
          "  0  everything held\n"
          "  1  a check failed or was inconclusive\n"
          "  2  bad usage or input, an input that crashed or timed out included\n"
          "  3  the machine is at fault: no GL, or nowhere to write\n"
          "\n'norma COMMAND --help' lists a command's options; 'norma --version' prints the version.\n",
          stream);
}

static void print_help(const command *chosen) {
    text lines = {0};
    options_describe(&lines, chosen->option_groups);
    /* What follows "--" is no longer norma's. */
    if (strstr(chosen->operands, "-- "))
        printf("Usage: norma %s [OPTION]... %s\n", chosen->name, chosen->operands);
    else
        printf("Usage: norma %s%s%s [OPTION]...\n", chosen->name, *chosen->operands ? " " : "", chosen->operands);
    printf("\n%s\n\nOptions, with their defaults:\n%s\nExample:\n  %s\n", chosen->details, text_string(&lines),
           chosen->example);
    free(lines.chars);
}

static const command *find_command(const char *name, error *err) {
    const char *known[COUNT_OF(commands)];
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        known[i] = commands[i]->name;
        if (!strcmp(name, known[i]))
            return commands[i];
    }
    if (name[0] == '-')
        error_write(err, ERR_INPUT, "a command must come before '%s'; see 'norma --help'", name);
    else if (*path_extension(name))
        error_write(err, ERR_INPUT, "'%s' is not a command; did you mean 'norma check %s'?", name, name);
    else
        error_write(err, ERR_INPUT, "unknown command '%s'; %s", name, suggest(name, known, COUNT_OF(known)).text);
    return NULL;
}

static bool check_operands(const command *chosen, const string_list *operands, error *err) {
    if (operands->count < chosen->least_operands)
        return error_set(err, ERR_INPUT, "'%s' needs %s; for example: %s", chosen->name, chosen->operands,
                         chosen->example);
    if (operands->count > chosen->most_operands)
        return error_set(err, ERR_INPUT, "'%s' is one argument too many; write 'norma %s%s%s'",
                         operands->items[chosen->most_operands], chosen->name, *chosen->operands ? " " : "",
                         chosen->operands);
    return true;
}

static int run_command(const command *chosen, char *const *arguments, error *err) {
    options opts;
    int status = EXIT_SUCCESS;
    if (options_parse(&opts, chosen->name, chosen->option_groups, arguments, err)) {
        gl_choose_device(opts.device);
        gpu_texture_decoder = gl_decode_texture;
        if (opts.help)
            print_help(chosen);
        else if (check_operands(chosen, &opts.operands, err) && (!opts.writes_report || output_begin(&opts, err)))
            status = chosen->run(&opts, err);
    }
    options_free(&opts);
    return status;
}

static int run(char *const *arguments, error *err) {
    const char *first = arguments[0];
    if (!first) {
        print_overview(stderr);
        return ERR_INPUT;
    }
    if (!strcmp(first, "--version")) {
        puts("norma " NORMA_VERSION);
        return EXIT_SUCCESS;
    }
    bool wants_help = !strcmp(first, "help") || !strcmp(first, "--help") || !strcmp(first, "-h");
    if (wants_help && !arguments[1]) {
        print_overview(stdout);
        return EXIT_SUCCESS;
    }
    const command *chosen = find_command(wants_help ? arguments[1] : first, err);
    if (chosen && wants_help)
        print_help(chosen);
    return chosen && !wants_help ? run_command(chosen, arguments + 1, err) : EXIT_SUCCESS;
}

int main(int argc, char **argv) {
    timing_mark("start");
    /* A limit on file size then fails the write, as a full disk does, instead of killing us halfway through it. */
    signal(SIGXFSZ, SIG_IGN);
    wgsl_compiler = browser_compile_wgsl;
    error err = {0};
    int status = run(argc ? argv + 1 : argv, &err);
    if ((fflush(stdout) || ferror(stdout)) && !err.kind)
        error_write(&err, ERR_MACHINE, "cannot write to standard output: %s", strerror(errno));
    if (err.kind)
        console_message(error_describe(&err).text);
    return (int)err.kind > status ? (int)err.kind : status;
}
