// The local rules of `simplify`: what one instruction becomes, given how its operands were made.
//
//     field 0 (make (a, b))  =>  a             apply (closure f (c)) x  =>  call f (c, x)
//     int_add 1, 2           =>  3             make (1, 2)              =>  a static block
#pragma once

#include "passes/opt/known_values.h"

namespace miser::opt {

// Rewrites an instruction in place. New operands are appended to `block`, which is being rebuilt.
class RewriteRules {
 public:
  RewriteRules(mir::Function& function, mir::Program& program, KnownValues& known)
      : function_(function), program_(program), known_(known) {}

  struct Outcome {
    ValueId same_as;           // The instruction is not needed: its result is this value.
    bool is_needless = false;  // It is not needed, and has no result.
    Values further_arguments;  // An over-application: the result must still be applied to these.
  };
  Outcome rewrite(mir::Instr& instr, BlockId block);

  ValueId append_literal(mir::ConstantId constant, BlockId block, Origin origin);

 private:
  Outcome primitive(mir::Instr& instr, BlockId block);
  Outcome addition(mir::Instr& instr, BlockId block);
  Outcome equality(mir::Instr& instr);
  Outcome length(mir::Instr& instr);
  Outcome coercion(const mir::Instr& instr);
  Outcome field(mir::Instr& instr);
  Outcome application(mir::Instr& instr, BlockId block);
  void make_static(mir::Instr& instr);
  void write_out_array(mir::Instr& instr);
  void test_constructor(mir::Instr& instr);

  std::optional<KnownClosure> closure_whose_code_is(ValueId word) const;
  // Nothing unless every operand is a constant.
  std::optional<std::vector<mir::ConstantId>> constant_operands(const mir::Instr& instr) const;
  Outcome become(mir::Instr& instr, mir::ConstantId constant);
  Outcome become(mir::Instr& instr, int64_t number) {
    return become(instr, program_.constants.integer(number));
  }

  mir::Function& function_;
  mir::Program& program_;
  KnownValues& known_;
};

}  // namespace miser::opt
