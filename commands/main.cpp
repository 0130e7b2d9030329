#include "commands/compiler.h"

int main(int count, char** words) { miser::run_compiler(count, words); }
