// The tokens of the text of Mir, Cmm and machine code.
#include "text_parser.h"

namespace miser::text {
namespace {

using Token = Parser::symbol_type;
using Kind = Parser::token;

// The pattern has checked the escapes.
std::string unescape(std::string_view quoted) {
  std::string bytes;
  for (size_t i = 1; i + 1 < quoted.size(); ++i) {
    if (quoted[i] != '\\') {
      bytes += quoted[i];
    } else if (char c = quoted[++i]; c == 'x') {
      bytes += char(std::stoi(std::string(quoted.substr(i + 1, 2)), nullptr, 16));
      i += 2;
    } else {
      bytes += c == 'n' ? '\n' : c == 't' ? '\t' : c;
    }
  }
  return bytes;
}

Token name_or_keyword(const Scanner& scanner, std::string name, Span span) {
  if (scanner.at_line_start && !scanner.in_function) {
    if (name == "function") return Token(Kind::FUNCTION, span);
    if (name == "external") return Token(Kind::EXTERNAL, span);
    if (name == "data") return Token(Kind::DATA, span);
    for (Section section : sections) {
      if (name == section.keyword) return Parser::make_KEYWORD(section.key, span);
    }
  }
  return Parser::make_NAME(word(std::move(name), span), span);
}

Token scan(Scanner& scanner) {
  const auto* base = reinterpret_cast<const unsigned char*>(scanner.text.c_str());
  const unsigned char* limit = base + scanner.text.size();
  const unsigned char* cursor = base + scanner.position;
  const unsigned char* start = cursor;
  const unsigned char* marker = cursor;
  auto span = [&] {
    scanner.position = cursor - base;
    return Span{scanner.file, uint32_t(start - base), scanner.position};
  };
  auto text = [&] { return std::string(start, cursor); };
  auto token = [&](Parser::token_kind_type kind) { return Token(kind, span()); };
  auto error = [&](const char* message) {
    scanner.diagnostics.error(Code::syntax, span(), message);
    return token(Kind::YYerror);
  };
  auto open = [&](Parser::token_kind_type kind) {
    return ++scanner.depth > max_depth ? error("brackets are nested too deeply") : token(kind);
  };
  for (;;) {
    start = cursor;
    /*!re2c
      re2c:define:YYCTYPE = "unsigned char";
      re2c:define:YYCURSOR = cursor;
      re2c:define:YYMARKER = marker;
      re2c:define:YYLIMIT = limit;
      re2c:yyfill:enable = 0;
      re2c:eof = 0;

      digits = [0-9]+;
      hex = [0-9a-fA-F];
      letter = [a-zA-Z0-9_.];
      number = [+-]? digits ("." [0-9]*)? ([eE] [+-]? digits)? | [+-]? digits "L" | "0" [xf] hex+;
      offset = [+-] digits;
      location = "%" [a-z0-9]+;  // In machine code.
      string = ["] ([^"\\\n] | "\\" (["\\nt] | "x" hex{2}))* ["];

      [ \t\r]+ | "#" [^\n]* { continue; }
      "\n" {
        if (scanner.at_line_start || scanner.depth > 0) continue;
        return token(Kind::NEWLINE);
      }
      "jump" { return token(Kind::JUMP); }
      [a-zA-Z_'] letter* location? { return name_or_keyword(scanner, text(), span()); }
      "@" letter+ offset? location? { return Parser::make_GLOBAL(word(text(), span()), span()); }
      (number | "$" digits offset?) location? { return Parser::make_NUMBER(word(text(), span()), span()); }
      string { return Parser::make_STRING(string(unescape(text()), span()), span()); }
      ["] { return error("this string is not closed on its line, or has an unknown escape"); }
      "->" { return token(Kind::ARROW); }
      "=" { return token(Kind::EQUALS); }
      "," { return token(Kind::COMMA); }
      ":" { return token(Kind::COLON); }
      "*" { return token(Kind::STAR); }
      "<" { return token(Kind::LESS); }
      ">" { return token(Kind::GREATER); }
      "(" { return open(Kind::LEFT_PAREN); }
      "[" { return open(Kind::LEFT_BRACKET); }
      ")" { --scanner.depth; return token(Kind::RIGHT_PAREN); }
      "]" { --scanner.depth; return token(Kind::RIGHT_BRACKET); }
      "{" { scanner.in_function = true; return token(Kind::LEFT_BRACE); }
      "}" { scanner.in_function = false; return token(Kind::RIGHT_BRACE); }
      $ { return token(scanner.at_line_start ? Kind::END : Kind::NEWLINE); }
      * { return error("this character has no meaning here"); }
    */
  }
}

}  // namespace

Parser::symbol_type yylex(Scanner& scanner) {
  bool is_first = scanner.position == 0;
  Token token = scan(scanner);
  if (is_first && token.kind() != Parser::symbol_kind::S_YYerror) {
    Span span = token.location;
    if (scanner.text.substr(span.begin, span.end - span.begin) != scanner.language) {
      scanner.diagnostics.error(Code::syntax, span, "the text must start with `" + scanner.language + "` and its version");
      return Token(Kind::YYerror, span);
    }
  }
  scanner.at_line_start = token.kind() == Parser::symbol_kind::S_NEWLINE;
  return token;
}

}  // namespace miser::text
