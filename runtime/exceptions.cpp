// The records of the predefined exceptions, and the runtime's ways to raise them.
#include "runtime/exceptions.h"

#include <cerrno>

#include "runtime/backtrace.h"
#include "runtime/strings.h"

namespace miser::runtime {
namespace {

using layout::TypeInfo;
using layout::TypeKind;

constexpr TypeInfo int_info{.kind = TypeKind::integer};
constexpr TypeInfo string_info{.kind = TypeKind::string};
constexpr TypeInfo triple_info{.kind = TypeKind::tuple, .arity = 3};

constexpr const void* int_type[] = {&int_info};
constexpr const void* string_type[] = {&string_info};
constexpr const void* location_type[] = {&triple_info, string_type, int_type, int_type};

}  // namespace

#define PREDEFINED(name, argument_count, descriptor)                                                       \
  const PredefinedException miser_exception_##name {                                                       \
    &miser_exception_##name, &static_string_object<#name>, argument_count, layout::builtin_ordinal(#name), \
        descriptor                                                                                         \
  }
PREDEFINED(Out_of_memory, 0, nullptr);
PREDEFINED(Stack_overflow, 0, nullptr);
PREDEFINED(End_of_file, 0, nullptr);
PREDEFINED(Division_by_zero, 0, nullptr);
PREDEFINED(Not_found, 0, nullptr);
PREDEFINED(Sys_blocked_io, 0, nullptr);
PREDEFINED(Sys_error, 1, string_type);
PREDEFINED(Failure, 1, string_type);
PREDEFINED(No_method, 1, string_type);
PREDEFINED(Ambiguous_method, 1, string_type);
PREDEFINED(Bad_cast, 0, nullptr);
PREDEFINED(Invalid_argument, 1, string_type);
PREDEFINED(Match_failure, 1, location_type);
PREDEFINED(Assert_failure, 1, location_type);
PREDEFINED(Undefined_recursive_module, 1, location_type);
#undef PREDEFINED

const StaticException miser_bounds_error{&miser_exception_Invalid_argument,
                                         &static_string_object<"index out of bounds">};

void (*miser_excuse_hook)();

void miser_raise(Word exception) {
  trace_primitive(exception);
  miser_unwind(exception);
}

Word miser_define_exception(Word record) {
  static uint32_t last_ordinal = std::size(layout::library_exceptions);
  auto* constructor = pointer<layout::ExceptionConstructor>(record);
  constructor->self = constructor;
  constructor->ordinal = int32_t(++last_ordinal);
  return record;
}

void raise_out_of_memory() {
  if (miser_excuse_hook) miser_excuse_hook();
  trace_primitive(word(&miser_exception_Out_of_memory));
  miser_wipe_and_unwind(word(&miser_exception_Out_of_memory));
}

void raise_stack_overflow() {
  if (miser_excuse_hook) miser_excuse_hook();
  miser_raise(word(&miser_exception_Stack_overflow));
}

void raise_system_error(Word path) {
  Word message = copy_string(std::strerror(errno));
  if (path) message = join({path, static_string<": ">(), message});
  miser_raise(new_tuple({word(&miser_exception_Sys_error), message}));
}

}  // namespace miser::runtime
