#include "passes/zero_alloc/handlers.h"

#include <algorithm>
#include <map>

#include "ir/dataflow.h"
#include "ir/edit.h"
#include "runtime/layout.h"

namespace miser::zero_alloc {

struct Handlers::Roles {
  struct Role {
    enum class Kind : uint8_t {
      exception,
      constructor,
      test,  // Not zero if, and only if, the constructor is `tested`; or if `is_negated`, is another.
    };
    Kind kind;
    cmm::SymbolId tested;
    bool is_negated = false;
    int64_t truth = 1;  // A test's value when it is not zero.
    bool operator==(const Role&) const = default;
  };
  using Known = std::map<ValueId, Role>;
  using Fact = std::optional<Known>;  // Nothing until a path gets there.
  static constexpr Direction direction = Direction::forward;

  const Handlers& handlers;
  const cmm::Function& function;

  static Fact bottom() { return std::nullopt; }
  static void join(Fact& into, const Fact& other) {
    if (!into || !other) return void(into = into ? into : other);
    std::erase_if(*into, [&](const auto& entry) { return role_of(entry.first, *other) != entry.second; });
  }

  static std::optional<Role> role_of(ValueId value, const Known& known) {
    auto found = known.find(value);
    return found == known.end() ? std::nullopt : std::optional(found->second);
  }

  void transfer(BlockId block, Fact& fact) const {
    if (block == entry_block) fact.emplace();
    if (!fact) return;
    for (const cmm::Instr& instr : function.blocks[block].instrs) {
      if (instr.is<Catch>()) fact = Known{{instr.result(), {Role::Kind::exception}}};
      if (instr.is<Catch>() || fact->empty()) continue;
      std::optional<Role> role = derive(instr, *fact);
      for (ValueId result : instr.results) fact->erase(result);
      if (role) fact->emplace(instr.result(), *role);
    }
  }

  void transfer(BlockId from, size_t index, Fact& fact) const {
    if (!fact || fact->empty()) return;
    const Edge& edge = function.blocks[from].edges[index];
    const Known before = *fact;
    for (size_t place = 0; place < edge.arguments.size(); ++place) {
      ValueId parameter = function.blocks[edge.target].parameters[place];
      fact->erase(parameter);
      if (std::optional<Role> role = role_of(edge.arguments[place], before)) fact->emplace(parameter, *role);
    }
  }

  std::optional<Role> derive(const cmm::Instr& instr, const Known& known) const {
    std::optional<Role> role = instr.operands.empty() ? std::nullopt : role_of(instr.operands[0], known);
    if (!role) return std::nullopt;
    if (const auto* load = instr.as<cmm::Load>(); load != nullptr && role->kind == Role::Kind::exception) {
      if (load->offset == 0 && load->width == cmm::Width::word && load->is_immutable)
        return Role{Role::Kind::constructor};
    }
    if (instr.operands.size() != 2) return std::nullopt;
    if (const auto* compare = instr.as<cmm::Compare>();
        compare != nullptr && role->kind == Role::Kind::constructor) {
      cmm::SymbolId tested = handlers.address_in(instr.operands[1]);
      bool is_negated = compare->condition == cmm::Condition::ne;
      if (tested && (is_negated || compare->condition == cmm::Condition::eq))
        return Role{Role::Kind::test, tested, is_negated};
    }
    // Unoptimised code tags the test's result.
    const auto* shift = instr.as<cmm::Arithmetic>();
    const cmm::Instr* count = handlers.definitions_[instr.operands[1]];
    if (role->kind != Role::Kind::test || role->truth != 1 || shift == nullptr ||
        shift->op != cmm::Operator::shl || count == nullptr || !count->is<cmm::Integer>() ||
        count->as<cmm::Integer>()->value != 1)
      return std::nullopt;
    role->truth = 2;
    return role;
  }
};

Handlers::Handlers(const cmm::Function& function, const Cfg& cfg, const cmm::Program& program,
                   const Summaries& summaries)
    : program_(program), summaries_(summaries), definitions_(function.types.size()) {
  bool catches = false;
  for (BlockId block : cfg.order) {
    catches |= is_landing(function.blocks[block]);
    for (const cmm::Instr& instr : function.blocks[block].instrs) {
      for (ValueId result : instr.results) definitions_[result] = &instr;
    }
  }
  Constructors tested;
  Roles roles{*this, function};
  Table<BlockId, Roles::Fact> facts = catches ? solve(cfg, roles) : Table<BlockId, Roles::Fact>();
  for (BlockId block : facts.ids()) {
    const cmm::Instr& last = function.blocks[block].terminator();
    if (!facts[block] || !(last.is<Raise>() || last.is<Branch>())) continue;
    roles.transfer(block, facts[block]);
    std::optional<Roles::Role> role = Roles::role_of(last.operands[0], *facts[block]);
    if (role && last.is<Raise>() && role->kind == Roles::Role::Kind::exception) passing_.insert(&last);
    if (!role || !last.is<Branch>() || role->kind != Roles::Role::Kind::test) continue;
    Constructors one(role->tested);
    size_t matched = std::ranges::find(cases_, one) - cases_.begin();
    if (matched == cases_.size()) tested = tested | cases_.emplace_back(one);
    tests_[block] = {matched, role->is_negated ? 1U : 0U};
  }
  cases_.push_back(~tested);
}

bool Handlers::admits(BlockId from, size_t edge, size_t caught) const {
  auto test = tests_.find(from);
  return test == tests_.end() || (edge == test->second.edge) == (caught == test->second.matched);
}

Raised Handlers::raised_by(const cmm::Instr& instr, Verdict exn) const {
  if (exn == Verdict::bot) return {};
  if (instr.is<Raise>()) return Raised::of(constructor_of(instr.operands[0]), exn);
  if (const auto* call = instr.as<Call>()) return summaries_.raised[call->callee].at_most(exn);
  if (const auto* call = instr.as<CallExternal>(); call != nullptr && exn == Verdict::top) {
    const External& external = program_.externals[call->callee];
    const PrimitiveInfo* row = find_primitive(external.symbol);
    if (row != nullptr && row->builds_only_sys_error && row->summary == external.summary)
      return {~Constructors(), Constructors(summaries_.sys_error)};
  }
  return Raised::of(~Constructors(), exn);
}

// The symbol whose very address the value is, or none.
cmm::SymbolId Handlers::address_in(ValueId value) const {
  const auto* address = definitions_[value] != nullptr ? definitions_[value]->as<cmm::Address>() : nullptr;
  return address != nullptr && address->offset == 0 ? address->symbol : cmm::SymbolId();
}

// An exception's first word is its constructor: see runtime/layout.h.
Constructors Handlers::constructor_of(ValueId exception) const {
  if (const cmm::Instr* made = definitions_[exception]; made != nullptr && made->is<cmm::Alloc>()) {
    if (cmm::SymbolId first = address_in(made->operands[0])) return Constructors(first);
  }
  cmm::SymbolId id = address_in(exception);
  if (!id) return ~Constructors();
  const cmm::Symbol& symbol = program_.symbols[id];
  if (symbol.kind == cmm::Symbol::Kind::imported) {
    if (symbol.name == layout::bounds_error_symbol) return Constructors(summaries_.invalid_argument);
    if (symbol.name.starts_with(layout::exception_symbol_prefix)) return Constructors(id);
  }
  const auto* first = symbol.data.empty() ? nullptr : std::get_if<cmm::Address>(&symbol.data.front());
  return first != nullptr && first->offset == 0 ? Constructors(first->symbol) : ~Constructors();
}

}  // namespace miser::zero_alloc
