// The type of a literal format: `('arguments, 'sink, 'answer, 'readers, 'after_readers, 'result) format6`.
#include "frontend/format.h"
#include "frontend/typing/expressions/expressions.h"

namespace miser::typing {
namespace {

struct FormatTyping {
  Context& cx;
  std::map<const FormatPiece*, Type*> values = {};

  Type* type_of(const std::vector<FormatPiece>& pieces) {
    Type *after_readers = fresh(cx), *result = fresh(cx);
    Parts parts{result, fresh(cx), fresh(cx), after_readers};
    take(pieces, parts);
    return cx.store.apply(cx.types.format6,
                          {parts.arguments, parts.sink, parts.answer, parts.readers, after_readers, result});
  }

  // The two function types grow leftwards, so the pieces are taken from the last.
  struct Parts {
    Type *arguments, *sink, *answer, *readers;
  };

  Type* arrow(Type* parameter, Type* result) { return cx.store.arrow({}, parameter, result); }

  // What a `%a` prints, a `%r` reads, or a `%(..%)` takes. The inside of that last is typed twice, as a
  // format and as more arguments, and must agree with itself.
  Type* value_of(const FormatPiece& piece) {
    Type*& value = values[&piece];
    if (!value) value = piece.is_one_of("({") ? type_of(piece.inner) : fresh(cx);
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
      default: add(cx.store.apply(scalar_of(piece)));
    }
    for (FormatNumber number : {piece.precision, piece.width}) {
      if (number.kind == FormatNumber::Kind::argument) add(cx.store.apply(cx.types.integer));
    }
  }

  const TypeConstructor* scalar_of(const FormatPiece& piece) const {
    if (piece.size == FormatPiece::Size::int32) return cx.types.int32;
    if (piece.size == FormatPiece::Size::int64) return cx.types.int64;
    if (piece.size == FormatPiece::Size::nativeint) return cx.types.nativeint;
    if (piece.is_one_of("diuxXonlLN")) return cx.types.integer;
    if (piece.is_one_of("sS[")) return cx.types.string;
    if (piece.is_one_of("cC")) return cx.types.character;
    return piece.is_one_of("bB") ? cx.types.boolean : cx.types.floating;
  }
};

}  // namespace

Expr* check_format(Context& cx, const std::string& text, Span span) {
  ParsedFormat parsed = parse_format(text);
  if (parsed.error) throw Rejection(Code::type, span, *parsed.error);
  return make(cx, expr::Format{text}, FormatTyping{cx}.type_of(parsed.pieces), span);
}

}  // namespace miser::typing
