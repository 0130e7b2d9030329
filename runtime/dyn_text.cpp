// The printed names of run-time types: they order values of different types, and --check-types shows them.
#include <cstdio>
#include <cstdlib>

#include "runtime/channels.h"
#include "runtime/dyn.h"
#include "runtime/exceptions.h"

namespace miser::runtime {
namespace {

enum class Precedence { arrow, product, application };

// Text outside the counted heap, as comparing must not allocate. It is cut: a type can be exponentially long.
class TypeName {
 public:
  explicit TypeName(const Descriptor* type) { write(type, Precedence::arrow); }
  const char* text() const { return text_; }

 private:
  static constexpr size_t capacity = 4096;

  void write(const char* piece) {
    while (*piece != 0 && size_ + 1 < capacity) text_[size_++] = *piece++;
    text_[size_] = 0;
  }

  void write_arguments(const Descriptor* type, const char* open, const char* separator, const char* close,
                       Precedence inner) {
    write(open);
    for (int64_t i = 0; i < type->info->arity && size_ + 1 < capacity; ++i) {
      if (i > 0) write(separator);
      const bool is_result = type->info->kind == TypeKind::function && i == 1;
      write(type->arguments()[i], is_result ? Precedence::arrow : inner);
    }
    write(close);
  }

  void write(const Descriptor* type, Precedence context) {
    const layout::TypeInfo& info = *type->info;
    auto infix = [&](const char* separator, Precedence own, Precedence inner) {
      write_arguments(type, own < context ? "(" : "", separator, own < context ? ")" : "", inner);
    };
    if (info.kind == TypeKind::function) return infix(" -> ", Precedence::arrow, Precedence::product);
    if (info.kind == TypeKind::tuple) {
      if (info.arity > 1) return infix(" * ", Precedence::product, Precedence::application);
      return write_arguments(type, "tuple(", "", ")", Precedence::product);
    }
    if (info.arity == 1) write_arguments(type, "", "", " ", Precedence::application);
    if (info.arity > 1) write_arguments(type, "(", ", ", ") ", Precedence::arrow);
    write(info.name != 0 ? bytes(info.name) : "_");
  }

  char text_[capacity] = {};
  size_t size_ = 0;
};

}  // namespace

int compare_types(const Descriptor* left, const Descriptor* right) {
  const int order = std::strcmp(TypeName(left).text(), TypeName(right).text());
  if (order != 0) return order < 0 ? -1 : 1;
  return word(left) < word(right) ? -1 : 1;  // Two types can have one name.
}

// `type` is () if it is not known, and then the value shows as a word.
extern "C" Word miser_dyn_check_failed(Word message, const Descriptor* type, Word value) {
  constexpr int compiler_bug_status = 3;
  miser_flush_all(unit);
  std::fputs(bytes(message), stderr);
  if (type != nullptr && type->info->kind == TypeKind::dynamic) {
    type = open_box(value).type;
    value = open_box(value).content;
  }
  const TypeKind kind = type != nullptr ? type->info->kind : TypeKind::abstract;
  if (kind == TypeKind::integer) {
    std::fprintf(stderr, "%ld", to_int(value));
  } else if (kind == TypeKind::floating) {
    std::fprintf(stderr, "%.17g", to_double(value));
  } else if (kind == TypeKind::string) {
    std::fprintf(stderr, "\"%s\"", bytes(value));
  } else {
    std::fprintf(stderr, "<0x%lx>", value);
  }
  if (type != nullptr) std::fprintf(stderr, " : %s", TypeName(type).text());
  std::fputs("\n", stderr);
  std::_Exit(compiler_bug_status);
}

}  // namespace miser::runtime
