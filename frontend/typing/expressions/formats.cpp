#include "frontend/typing/expressions/formats.h"

#include <map>

namespace miser::typing {
namespace {

class FormatTyping {
 public:
  FormatTyping(TypeStore& store, Level level) : store_(store), types_(store.predefined()), level_(level) {}

  Type* type_of(const std::vector<FormatPiece>& pieces) {
    Type *after_readers = fresh(), *result = fresh();
    Parts parts{result, fresh(), fresh(), after_readers};
    take(pieces, parts);
    return store_.apply(types_.format6,
                        {parts.arguments, parts.sink, parts.answer, parts.readers, after_readers, result});
  }

 private:
  // The two function types grow leftwards, so the pieces are taken from the last.
  struct Parts {
    Type *arguments, *sink, *answer, *readers;
  };

  Type* fresh() { return store_.variable(level_); }
  Type* arrow(Type* parameter, Type* result) { return store_.arrow({}, parameter, result); }

  // What a `%a` prints, a `%r` reads, or a `%(..%)` takes. The inside of that last is typed twice, as a
  // format and as more arguments, and must agree with itself.
  Type* value_of(const FormatPiece& piece) {
    Type*& value = values_[&piece];
    if (!value) value = piece.is_one_of("({") ? type_of(piece.inner) : fresh();
    return value;
  }

  void take(const std::vector<FormatPiece>& pieces, Parts& parts) {
    for (auto piece = pieces.rbegin(); piece != pieces.rend(); ++piece) take(*piece, parts);
  }

  void take(const FormatPiece& piece, Parts& parts) {
    auto add = [&](Type* argument) { parts.arguments = arrow(argument, parts.arguments); };
    if (piece.conversion == 'r') parts.readers = arrow(arrow(parts.sink, value_of(piece)), parts.readers);
    if (piece.conversion == '(') take(piece.inner, parts);
    if (!piece.conversion || piece.conversion == '!' || piece.is_skipped) return;
    switch (piece.conversion) {
      case 'a': add(value_of(piece)); return add(arrow(parts.sink, arrow(value_of(piece), parts.answer)));
      case 't': return add(arrow(parts.sink, parts.answer));
      case 'r':
      case '(':
      case '{': return add(value_of(piece));
      default: add(store_.apply(scalar_of(piece)));
    }
    for (FormatNumber number : {piece.precision, piece.width}) {
      if (number.kind == FormatNumber::Kind::argument) add(store_.apply(types_.integer));
    }
  }

  const TypeConstructor* scalar_of(const FormatPiece& piece) const {
    if (piece.size == FormatPiece::Size::int32) return types_.int32;
    if (piece.size == FormatPiece::Size::int64) return types_.int64;
    if (piece.size == FormatPiece::Size::nativeint) return types_.nativeint;
    if (piece.is_one_of("diuxXonlLN")) return types_.integer;
    if (piece.is_one_of("sS[")) return types_.string;
    if (piece.is_one_of("cC")) return types_.character;
    return piece.is_one_of("bB") ? types_.boolean : types_.floating;
  }

  TypeStore& store_;
  const Predefined& types_;
  Level level_;
  std::map<const FormatPiece*, Type*> values_;
};

}  // namespace

Type* format_type(TypeStore& store, Level level, const std::vector<FormatPiece>& pieces) {
  return FormatTyping(store, level).type_of(pieces);
}

}  // namespace miser::typing
