// The entry point of every compiled program.
#include "runtime/process.h"

extern "C" void miser_program(void*);

int main(int, char** arguments) { miser::runtime::run_process(arguments, miser_program); }
