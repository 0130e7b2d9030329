// What can be asked of a compilation's program, whichever form it has. Where a function may be given, none
// stands for the whole program.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "driver/compilation.h"

namespace miser {

std::string_view name_of(Form form);

std::string print_program(const Compilation& compilation, FunctionId function = {});

// Throws a Failure unless the program is in Mir, Cmm or machine code.
std::string program_json(const Compilation& compilation);

// Of a form that reads back, by the word that its text starts with, and by the `form` of its JSON.
std::optional<Form> form_named(std::string_view word);
std::optional<Form> form_of(const text::Node& tree);

// Replaces the program, in its present form, unless there is an error. If the tree `comes_back` from an
// outside pass, the functions and definitions keep their ids.
void read_program(Compilation& compilation, const text::Node& tree, Diagnostics& diagnostics,
                  bool comes_back = false);

// Adds the spills, reloads and moves of allocated code to the running step's counters.
void count_moves(Compilation& compilation);

// Throws an InternalError at the first fault.
void verify(const Compilation& compilation, FunctionId function = {});

size_t count_instructions(const Compilation& compilation, FunctionId function = {});

std::vector<FunctionId> live_functions(const Compilation& compilation);

// With what is known of its arguments, if it is an instance: "Main.area(circle)".
std::string title_of(const Identity& identity);
std::string title_of(const Compilation& compilation, FunctionId function);

// The tables that the present form's origins refer to.
const Provenance& provenance_of(const Compilation& compilation);

}  // namespace miser
