#include <cstdlib>
#include <new>

#include "commands/compiler.h"

// mimalloc's own `new` aborts in silence when memory runs out.
void* operator new(size_t bytes) {
  void* memory = std::malloc(bytes);
  return memory != nullptr ? memory : throw std::bad_alloc();
}
void operator delete(void* memory) noexcept { std::free(memory); }
void operator delete(void* memory, size_t) noexcept { std::free(memory); }

int main(int count, char** words) { miser::run_compiler(count, words); }
