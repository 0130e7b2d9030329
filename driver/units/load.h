// Brings unit files into a compilation. Their faults are reported as error[unit], with what to rebuild.
#pragma once

#include <string>

#include "driver/compilation.h"

namespace miser::units {

// Adds a unit that the command line names.
void load(Compilation& compilation, const std::string& path);

// Adds one that was found through -I. Gives false after an error.
bool load_as(Compilation& compilation, const std::string& path, const std::string& module);

// Where -I finds the unit file of a module. Empty if nowhere.
std::string find(const Options& options, const std::string& module);

// `user` uses `module`. If that has a unit file which uses `user` in turn, this reports it and gives true.
bool reports_cycle(Compilation& compilation, const std::string& module, const std::string& user);

// Loads what the unit files depend on, checks that none is stale, and puts the units in the order of their
// initialisation: those found through -I first, and every unit after those that it was checked against.
void arrange(Compilation& compilation);

}  // namespace miser::units
