// The lexer, for re2c. It scans a whole file, using the string's final NUL as a sentinel.
#include "frontend/syntax/tokens.h"

namespace miser::syntax {
namespace {

using enum Parser::token::token_kind_type;

/*!re2c
  re2c:define:YYCTYPE = "unsigned char";
  re2c:define:YYCURSOR = cursor_;
  re2c:define:YYMARKER = marker_;
  re2c:define:YYCTXMARKER = context_;
  re2c:define:YYLIMIT = limit_;
  re2c:yyfill:enable = 0;
  re2c:eof = 0;

  name_char = [A-Za-z0-9_'];
  lower_name = [a-z_] name_char*;
  raw_mark = "\\#";  // It lets a keyword be a name.
  upper_name = [A-Z] name_char*;
  accented_letter = ([\xC3] [\x80-\x96\x98-\xB6\xB8-\xBF]) | ([\xC4-\xD5] [\x80-\xBF]);

  hex = [0-9A-Fa-f];
  decimal = [0-9] [0-9_]*;
  integer = decimal | '0x' hex (hex | "_")* | '0o' [0-7] [0-7_]* | '0b' [01] [01_]*;
  float = decimal ("." [0-9_]*)? ('e' [+-]? decimal)?
        | '0x' hex (hex | "_")* ("." (hex | "_")*)? ('p' [+-]? decimal)?;

  escape = "\\" ([\\"'ntbr ] | [0-9]{3} | "x" hex{2} | "o" [0-7]{3});
  character = "'" ([^\\'\r] | "\r"+ "\n" | escape) "'";
  quoted_string_start = "{" [a-z_]* "|";

  symbol = [!$%&*+\-./:<=>?@^|~];
  index_symbol = [!$%&*+\-/:=>?@^|];
  binder_symbol = [$&*+\-/<=>@^|];
*/

class Lexer {
 public:
  Lexer(const std::string& source, std::vector<LineDirective>& directives)
      : text_(source),
        directives_(directives),
        first_(reinterpret_cast<const unsigned char*>(source.c_str())),
        limit_(first_ + source.size()),
        cursor_(first_) {
    if (source.starts_with("#!")) skip_line();
  }

  Token next() {
    TokenKind kind = scan();
    return {kind, offset(start_), offset(cursor_)};
  }

 private:
  uint32_t offset(const unsigned char* position) const { return position - first_; }

  void skip_line() { cursor_ = first_ + std::min(text_.find('\n', offset(cursor_)), text_.size()); }

  void read_directive() {
    std::string text(start_ + 1, cursor_ - 1);
    directives_.push_back({offset(start_), uint32_t(std::stoul(text)), text.substr(text.find('"') + 1)});
    skip_line();
  }

  // The longest match wins, and of two as long, the first.
  TokenKind scan() {
    for (;;) {
      start_ = cursor_;
      /*!re2c
        $ { return END_OF_FILE; }
        [ \t\f\r\n]+ { continue; }
        "(*" {
          if (std::optional<TokenKind> mistake = skip_comment()) return *mistake;
          continue;
        }
        "#" [ \t]* [0-9]{1,9} [ \t]* ["] [^"\r\n]* ["] {  // A line directive, from a generator such as ocamllex.
          if (start_ == first_ || start_[-1] == '\n') {
            read_directive();
            continue;
          }
          cursor_ = start_ + 1;
          return HASH;
        }

        "and" { return AND; }             "as" { return AS; }               "assert" { return ASSERT; }
        "begin" { return BEGIN; }         "class" { return CLASS; }         "constraint" { return CONSTRAINT; }
        "do" { return DO; }               "done" { return DONE; }           "downto" { return DOWNTO; }
        "else" { return ELSE; }           "end" { return END; }             "exception" { return EXCEPTION; }
        "external" { return EXTERNAL; }   "false" { return FALSE; }         "for" { return FOR; }
        "fun" { return FUN; }             "function" { return FUNCTION; }   "functor" { return FUNCTOR; }
        "if" { return IF; }               "in" { return IN; }               "include" { return INCLUDE; }
        "lazy" { return LAZY; }           "let" { return LET; }             "match" { return MATCH; }
        "method" { return METHOD; }       "module" { return MODULE; }       "mutable" { return MUTABLE; }
        "new" { return NEW; }             "nonrec" { return NONREC; }       "object" { return OBJECT; }
        "of" { return OF; }               "open" { return OPEN; }           "or" { return OR; }
        "private" { return PRIVATE; }     "rec" { return REC; }             "sig" { return SIG; }
        "struct" { return STRUCT; }       "then" { return THEN; }           "to" { return TO; }
        "true" { return TRUE; }           "try" { return TRY; }             "type" { return TYPE; }
        "val" { return VAL; }             "virtual" { return VIRTUAL; }     "when" { return WHEN; }
        "while" { return WHILE; }         "with" { return WITH; }           "_" { return UNDERSCORE; }
        "inherit" | "initializer" { return CLASS_KEYWORD; }
        "mod" | "land" | "lor" | "lxor" { return PRODUCT_OP; }
        "lsl" | "lsr" | "asr" { return POWER_OP; }
        "let" binder_symbol index_symbol* { return LET_OP; }
        "and" binder_symbol index_symbol* { return AND_OP; }

        raw_mark? lower_name { return LOWER_NAME; }
        upper_name { return UPPER_NAME; }
        "~" raw_mark? lower_name ":" { return LABEL; }
        "?" raw_mark? lower_name ":" { return OPTIONAL_LABEL; }
        ([A-Za-z_] name_char*)? accented_letter (name_char | accented_letter)* { return NON_ASCII_NAME; }

        integer [lLn]? { return INTEGER; }
        float { return FLOAT; }
        (integer | float) name_char+ { return BAD_NUMBER; }
        character { return CHARACTER; }
        "'\\" [^\r\n] "'"? { return BAD_ESCAPE; }
        ["] { return skip_string() ? STRING : unclosed(UNCLOSED_STRING, start_ + 1); }
        quoted_string_start {
          const unsigned char* body = cursor_;
          return skip_quoted_string(start_) ? STRING : unclosed(UNCLOSED_STRING, body);
        }

        "(" { return LEFT_PAREN; }        ")" { return RIGHT_PAREN; }
        "[" { return LEFT_BRACKET; }      "]" { return RIGHT_BRACKET; }
        "[|" { return LEFT_ARRAY; }       "|]" { return RIGHT_ARRAY; }
        "{" { return LEFT_BRACE; }        "}" { return RIGHT_BRACE; }
        "[" "@"{1,3} { return ATTRIBUTE_START; }
        "[" "%"{1,2} { return EXTENSION_START; }
        "{" "%"{1,2} [A-Za-z_] { return QUOTED_EXTENSION; }
        "[<" { return AT_MOST; }          "[>" { return AT_LEAST; }

        "," { return COMMA; }             ";" { return SEMICOLON; }         ";;" { return DOUBLE_SEMICOLON; }
        "." { return DOT; }               ".." { return DOUBLE_DOT; }       "..." { return ELLIPSIS; }
        ":" { return COLON; }             "::" { return CONS; }             ":=" { return COLON_EQUAL; }
        ":>" { return COERCE; }           ":?" { return TEST; }             ":?>" { return CAST; }
        "->" { return ARROW; }            "<-" { return LEFT_ARROW; }       "|" { return BAR; }
        "'" { return QUOTE; }             "`" { return BACKQUOTE; }         "#" { return HASH; }
        "~" { return TILDE; }             "?" { return QUESTION; }          "!" { return BANG; }
        "=" { return EQUAL; }             "*" { return STAR; }              "+=" { return PLUS_EQUAL; }
        "+" { return PLUS; }              "+." { return PLUS_DOT; }
        "-" { return MINUS; }             "-." { return MINUS_DOT; }
        "&" { return AMPERSAND; }         "&&" { return AND_ALSO; }         "||" { return OR_ELSE; }
        ":" / "?" lower_name ":" [^:] { return COLON; }  // `val f :?x:int -> int`

        // An operator's first characters give its precedence.
        "!=" | [=<>|&$] symbol* { return COMPARE_OP; }
        [!~?] (symbol | "#")+ { return PREFIX_OP; }
        [@^] symbol* { return APPEND_OP; }
        [+-] symbol+ { return SUM_OP; }
        "**" symbol* { return POWER_OP; }
        [*/%] symbol* { return PRODUCT_OP; }
        "#" (symbol | "#")+ { return HASH_OP; }
        "." index_symbol symbol* { return INDEX_OP; }

        [\xC2-\xF4] [\x80-\xBF]{1,3} { return BAD_CHARACTER; }
        * { return BAD_CHARACTER; }
      */
    }
  }

  // The token is only the opening delimiter, and is the last: what follows it is not code.
  TokenKind unclosed(TokenKind kind, const unsigned char* end) {
    cursor_ = end;
    return kind;
  }

  // These three start after the opening delimiter. The first two say whether they found the closing one.
  bool skip_string() {
    for (;;) {
      /*!re2c
        $ { return false; }
        ["] { return true; }
        [^"\\]+ | "\\" [^] { continue; }
        * { continue; }
      */
    }
  }

  bool skip_quoted_string(const unsigned char* opener) {
    std::string closer = "|" + std::string(opener + 1, cursor_ - 1) + "}";
    size_t at = text_.find(closer, offset(cursor_));
    if (at != text_.npos) cursor_ = first_ + at + closer.size();
    return at != text_.npos;
  }

  // Literals count inside a comment, so that commenting out code always works.
  std::optional<TokenKind> skip_comment() {
    std::vector<const unsigned char*> openers{start_};
    while (!openers.empty()) {
      start_ = openers.back();
      const unsigned char* piece = cursor_;
      /*!re2c
        $ { return unclosed(UNCLOSED_COMMENT, start_ + 2); }
        "(*" { openers.push_back(piece); continue; }
        "*)" { openers.pop_back(); continue; }
        ["] {
          if (skip_string()) continue;
          return unclosed(UNCLOSED_STRING_IN_COMMENT, piece + 1);
        }
        quoted_string_start {
          if (skip_quoted_string(piece)) continue;
          return unclosed(UNCLOSED_STRING_IN_COMMENT, piece + 1);
        }
        character | "''" | lower_name | upper_name { continue; }
        * { continue; }
      */
    }
    return std::nullopt;
  }

  std::string_view text_;
  std::vector<LineDirective>& directives_;
  const unsigned char* first_;
  const unsigned char* limit_;
  const unsigned char* cursor_;
  const unsigned char* start_ = nullptr;  // Of the token being scanned.
  const unsigned char* marker_ = nullptr;
  const unsigned char* context_ = nullptr;
};

}  // namespace

std::vector<Token> lex(const std::string& source, std::vector<LineDirective>& directives) {
  Lexer lexer(source, directives);
  std::vector<Token> tokens;
  tokens.reserve(source.size() / 4);
  for (Token token = lexer.next(); token.kind != END_OF_FILE; token = lexer.next()) {
    tokens.push_back(token);
    if (is_one_of(token.kind, {UNCLOSED_STRING, UNCLOSED_COMMENT, UNCLOSED_STRING_IN_COMMENT})) break;
  }
  auto size = static_cast<uint32_t>(source.size());
  tokens.push_back({END_OF_FILE, size, size});
  return tokens;
}

}  // namespace miser::syntax
