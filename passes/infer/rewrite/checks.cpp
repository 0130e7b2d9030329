// What --check-types adds to an instance: a test of each value against its element, of each call's method
// against dynamic dispatch, and a report wherever inference says that control never comes.
#include <fmt/core.h>

#include "passes/infer/report/text.h"
#include "passes/infer/rewrite/body.h"

namespace miser::infer {

using namespace mir;

void BodyWriter::check_value(ValueId value) {
  constexpr uint32_t largest_checked = 64;  // Elements share their parts; the tests would not.
  Element element = element_of(value);
  if (whole_.settings.mode != Mode::checked || element == Lattice::any ||
      lattice_.size(element) > largest_checked)
    return;
  BlockId miss = code_.function.add_block();
  ValueId word = values_[value].words.front();
  expect(word, element, miss);
  BlockId passed = std::exchange(code_.block, miss);
  bool is_dyn = lattice_.kind(lattice_.built(element)) == ElementKind::injected;
  report_miss(fmt::format("inference says `{}`, but the value is ",
                          Text(whole_.inference, whole_.sources).pattern(source_.types[value], element)),
              is_dyn ? dyn_type : source_.types[value], word);
  code_.block = passed;
}

void BodyWriter::expect(ValueId word, Element element, BlockId otherwise) {
  constexpr uint32_t constants_below_every_address = 2048;
  element = lattice_.built(element);
  const ElementNode& node = lattice_[element];
  auto expect_equal = [&](ValueId left, ValueId right) {
    code_.require(code_.primitive(Operator::eq, left, right), otherwise);
  };
  switch (node.kind) {
    case ElementKind::any:
    case ElementKind::arguments: return;
    case ElementKind::bottom: return code_.require(code_.integer(0), otherwise);
    case ElementKind::constant:
      if (lattice_.as_constant(element)->kind != Constant::Kind::string)
        return expect_equal(word, code_.literal(node.constant()));
      return code_.require(code_.call_runtime(Routine::string_equal, {word, code_.literal(node.constant())}),
                           otherwise);
    case ElementKind::conditional:
      return code_.require_any(
          2,
          [&](size_t side, BlockId next) {
            code_.require(code_.primitive(Operator::eq, word, code_.integer(side == 0 ? 1 : 0)), next);
            expect(values_[node.subject()].words.front(), node.parts[side], next);
          },
          otherwise);
    case ElementKind::one_of:
      return code_.require_any(
          node.parts.size(), [&](size_t index, BlockId next) { expect(word, node.parts[index], next); },
          otherwise);
    case ElementKind::injected: {
      Dyn dyn = code_.open(Emitter::word(word));
      code_.require_type(dyn.descriptor, TypeSets::any, node.type(), otherwise);
      return expect(dyn.content, node.parts.front(), otherwise);
    }
    case ElementKind::closure:
      if (node.layout == Layout::unknown) return;
      code_.require_closure(Emitter::word(word), element, otherwise);
      for (const Held& capture : code_.captures_of(Emitter::word(word), element))
        expect(capture.words.front(), capture.element, otherwise);
      return;
    case ElementKind::partial: break;
  }
  const Shape& shape = program_.shapes[node.shape()];
  expect_equal(code_.value(IsConstant{constants_below_every_address}, {word}, bool_type), code_.integer(0));
  if (shape.tag_count > 1)
    expect_equal(code_.value(Tag{shape.tag_count}, {word}, word_type), code_.integer(shape.tag));
  for (uint32_t index = 0; index < node.parts.size(); ++index) {
    if (node.parts[index] != Lattice::any)
      expect(code_.field(node.shape(), index, word), node.parts[index], otherwise);
  }
}

void BodyWriter::expect_method(ValueId selected, int64_t expected, const std::string& name) {
  BlockId miss = code_.function.add_block();
  code_.require(code_.primitive(Operator::eq, selected, code_.integer(expected)), miss);
  BlockId passed = std::exchange(code_.block, miss);
  report_miss(fmt::format("inference chose `{}`, but dispatch chose method ", name),
              Types::of(Predefined::int_), selected);
  code_.block = passed;
}

void BodyWriter::write_dead_end() {
  if (whole_.settings.mode != Mode::checked) return code_.finish(Unreachable{}, {});
  report_miss("inference says that this code is dead, yet control got here with ", unit_type,
              code_.integer(0));
}

void BodyWriter::report_miss(const std::string& what, TypeId type, ValueId word) {
  if (name_.empty()) name_ = Text(whole_.inference, whole_.sources).call(*instance_);
  ValueId message = code_.literal(program_.constants.string(fmt::format(
      "{}: --check-types: in `{}`, {}", place_text(code_.origin.span, whole_.sources), name_, what)));
  bool has_type = type != word_type && program_.types.is_closed(type);
  code_.call_runtime(Routine::dyn_check_failed,
                     {message, has_type ? code_.descriptor(type) : code_.integer(0), word});
  code_.finish(Unreachable{}, {});
}

}  // namespace miser::infer
