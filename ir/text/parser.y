// The grammar of the text of Mir, Cmm and machine code. It builds the tree of node.h; resolve.h gives that a meaning.
%require "3.8"
%language "c++"
%expect 0
%locations
%define api.namespace {miser::text}
%define api.parser.class {Parser}
%define api.value.type variant
%define api.value.automove
%define api.token.constructor
%define api.location.type {Span}
%define parse.error detailed
%define parse.lac full
%param {Scanner& scanner}

%code requires {
#include <optional>

#include "ir/text/node.h"
#include "support/diagnostics.h"

namespace miser::text {

struct Scanner {
  std::string language;  // The first word.
  const std::string& text;
  FileId file;
  Diagnostics& diagnostics;
  uint32_t position = 0;
  int depth = 0;              // Of brackets and parentheses, inside which a line may be broken.
  bool in_function = false;   // The keywords of declarations are plain names there.
  bool at_line_start = true;  // Blank lines make no token.
  Node program = record();
};

}  // namespace miser::text
}

%code provides {
namespace miser::text {
Parser::symbol_type yylex(Scanner& scanner);
}
}

%code {
#include <algorithm>

#include "ir/text/reading.h"

#define YYLLOC_DEFAULT(current, parts, count) \
  (current) = (count) ? cover(YYRHSLOC(parts, 1), YYRHSLOC(parts, count)) \
                      : Span{YYRHSLOC(parts, 0).file, YYRHSLOC(parts, 0).end, YYRHSLOC(parts, 0).end}

namespace miser::text {
namespace {

Node with(Node node, const char* key, Node value) { return std::move(node.set(key, std::move(value))); }
Node appended(Node list, Node item) { return std::move(list.add(std::move(item))); }
Node keyed(std::string key, Node value, Span span) {
  value.key = std::move(key);
  value.origin.span = span;
  return value;
}
Node placed(Node node, Span span) { return keyed("", std::move(node), span); }

void declare(Scanner& scanner, const char* section, Node declaration) {
  for (Node& existing : scanner.program.items) {
    if (existing.key == section) return void(existing.add(std::move(declaration)));
  }
  Span span = declaration.origin.span;
  scanner.program.set(section, appended(list(span), std::move(declaration)));
}

Node block(Node attributes, Node label, Node parameters) {
  attributes.set("label", std::move(label)).set("parameters", std::move(parameters));
  return with(std::move(attributes), "instrs", list());
}

Node operation(Node name, Node operands) {
  bool takes_value = (name.text == "const" || name.text == "slot") && operands.items.size() == 1;
  Node node = with(record(), "op", std::move(name));
  return takes_value ? with(std::move(node), "value", std::move(operands.items[0]))
                     : with(std::move(node), "args", std::move(operands));
}

int depth_of(const Node& node) {
  int deepest = 0;
  for (const Node& item : node.items) deepest = std::max(deepest, depth_of(item));
  return deepest + 1;
}

Node applied(std::string name, Node arguments, Span span) {
  if (depth_of(arguments) > max_depth) throw Parser::syntax_error(span, "this type is nested too deeply: use an `alias`");
  return {.kind = Node::Kind::type, .text = std::move(name), .items = std::move(arguments.items), .origin = {span}};
}

Node merged(Node node, Node attributes) {
  for (Node& attribute : attributes.items) node.add(std::move(attribute));
  return node;
}

}  // namespace
}  // namespace miser::text
}

%token END 0 "end of file"
%token NEWLINE "end of line" ARROW "`->`" EQUALS "`=`" COMMA "`,`" COLON "`:`"
%token LEFT_PAREN "`(`" RIGHT_PAREN "`)`" LEFT_BRACKET "`[`" RIGHT_BRACKET "`]`"
%token LEFT_BRACE "`{`" RIGHT_BRACE "`}`"
%token STAR "`*`" LESS "`<`" GREATER "`>`"
%token EXTERNAL "`external`" DATA "`data`" FUNCTION "`function`" JUMP "`jump`"
%token <const char*> KEYWORD "declaration"
%token <Node> NAME "name" GLOBAL "@name" NUMBER "number" STRING "string"

%type <Node> global results attributes attribute_list attribute value values names name_list
%type <Node> declared type types product factors factor
%type <Node> data_items data_item blocks bindings binding_list binding
%type <Node> instruction action operation operand operands operand_list more_operands edges edge

%%

program:
  NAME NUMBER attributes NEWLINE { scanner.program = placed(with($3, "version", $2), @1); } declarations

declarations: %empty | declarations declaration NEWLINE

declaration:
  KEYWORD declared attributes { declare(scanner, $1, placed(with($3, "name", $2), @2)); }
| EXTERNAL global LEFT_PAREN names RIGHT_PAREN results attributes {
    Node node = with(with(with($7, "name", $2), "parameters", $4), "results", $6);
    declare(scanner, "externals", placed(std::move(node), @2));
  }
| DATA NAME global { declare(scanner, "data", with(with(record(@3), "kind", $2), "name", $3)); }
| DATA NAME global EQUALS data_items {
    declare(scanner, "data", with(with(with(record(@3), "kind", $2), "name", $3), "items", $5));
  }
| FUNCTION global LEFT_PAREN bindings RIGHT_PAREN results attributes LEFT_BRACE NEWLINE blocks RIGHT_BRACE {
    Node node = with(with(with(with($7, "name", $2), "parameters", $4), "results", $6), "blocks", $10);
    declare(scanner, "functions", placed(std::move(node), @2));
  }

declared: NAME { $$ = $1; } | STRING { $$ = $1; } | global { $$ = $1; }
global: GLOBAL { $$ = $1; $$.text.erase(0, 1); }
results: %empty { $$ = list(@$); } | ARROW types { $$ = $2; }
names: %empty { $$ = list(@$); } | name_list { $$ = $1; }
name_list: NAME { $$ = appended(list(@$), $1); } | name_list COMMA NAME { $$ = appended($1, $3); }

data_items: data_item { $$ = appended(list(@$), $1); } | data_items COMMA data_item { $$ = appended($1, $3); }
data_item: NUMBER { $$ = $1; } | GLOBAL { $$ = $1; } | STRING { $$ = with(record(@$), "bytes", $1); }

// ---- Types, as OCaml writes them ----

type: product { $$ = $1; } | product ARROW type { $$ = applied("->", appended(appended(list(), $1), $3), @$); }
types: type { $$ = appended(list(@$), $1); } | types COMMA type { $$ = appended($1, $3); }
product: factor { $$ = $1; } | factors { $$ = applied("*", $1, @$); }
factors:
  factor STAR factor { $$ = appended(appended(list(), $1), $3); }
| factors STAR factor { $$ = appended($1, $3); }
factor:
  NAME { $$ = applied($1.text, list(), @$); }
| factor NAME { $$ = applied($2.text, appended(list(), $1), @$); }
| LEFT_PAREN type RIGHT_PAREN { $$ = $2; }
| LEFT_PAREN factor STAR RIGHT_PAREN { $$ = applied("*", appended(list(), $2), @$); }
| LEFT_PAREN types COMMA type RIGHT_PAREN NAME { $$ = applied($6.text, appended($2, $4), @$); }

// ---- Attributes ----

attributes: %empty { $$ = record(@$); } | LEFT_BRACKET attribute_list RIGHT_BRACKET { $$ = $2; }
attribute_list:
  %empty { $$ = record(@$); }
| attribute { $$ = appended(record(@$), $1); }
| attribute_list COMMA attribute { $$ = appended($1, $3); }
attribute:
  NAME { $$ = keyed($1.text, Node(), @$); }
| NAME EQUALS value { $$ = keyed($1.text, $3, @$); }
value:
  operand { $$ = $1; }
| LEFT_BRACKET attribute_list RIGHT_BRACKET { $$ = placed($2, @$); }
| LEFT_PAREN values RIGHT_PAREN { $$ = $2; }
values: value { $$ = appended(list(@$), $1); } | values COMMA value { $$ = appended($1, $3); }

// ---- Code ----

// An instruction joins the last block, whose last item is its list of instructions.
blocks:
  %empty { $$ = appended(list(@$), block(record(@$), word("", @$), list())); }
| blocks NAME COLON attributes NEWLINE { $$ = appended($1, block(placed($4, @2), $2, list())); }
| blocks NAME LEFT_PAREN bindings RIGHT_PAREN COLON attributes NEWLINE {
    $$ = appended($1, block(placed($7, @2), $2, $4));
  }
| blocks instruction attributes NEWLINE {
    $$ = $1;
    $$.items.back().items.back().add(placed(merged($2, $3), @2));
  }

bindings: %empty { $$ = list(@$); } | binding_list { $$ = $1; }
binding_list: binding { $$ = appended(list(@$), $1); } | binding_list COMMA binding { $$ = appended($1, $3); }
binding:
  NAME { $$ = with(record(@$), "name", $1); }
| NAME COLON type { $$ = with(with(record(@$), "name", $1), "type", $3); }

instruction: action { $$ = $1; } | binding_list EQUALS action { $$ = with($3, "results", $1); }
action:
  operation { $$ = $1; }
| operation ARROW edges { $$ = with($1, "edges", $3); }
| JUMP edge { $$ = with(operation(word("jump", @1), list()), "edges", appended(list(@2), $2)); }
operation:
  NAME operands { $$ = operation($1, $2); }
| NAME global LEFT_PAREN operands RIGHT_PAREN { $$ = with(operation($1, $4), "callee", $2); }
| NAME operand NUMBER more_operands {
    $$ = with(operation($1, merged(appended(list(@2), $2), $4)), "offset", $3);
  }

operand:
  NAME { $$ = $1; } | NUMBER { $$ = $1; } | GLOBAL { $$ = $1; } | STRING { $$ = $1; }
| LESS type GREATER { $$ = $2; }
| NUMBER LEFT_PAREN operands RIGHT_PAREN { $$ = with(with(record(@$), "offset", $1), "args", $3); }  // An address.
operands: %empty { $$ = list(@$); } | operand_list { $$ = $1; }
operand_list: operand { $$ = appended(list(@$), $1); } | operand_list COMMA operand { $$ = appended($1, $3); }
more_operands: %empty { $$ = list(@$); } | COMMA operand_list { $$ = $2; }

edges: edge { $$ = appended(list(@$), $1); } | edges COMMA edge { $$ = appended($1, $3); }
edge:
  NAME { $$ = with(record(@$), "label", $1); }
| NAME LEFT_PAREN operands RIGHT_PAREN { $$ = with(with(record(@$), "label", $1), "args", $3); }

%%

void miser::text::Parser::error(const Span& span, const std::string& message) {
  constexpr std::string_view prefix = "syntax error, ";
  scanner.diagnostics.error(Code::syntax, span, message.substr(message.starts_with(prefix) ? prefix.size() : 0));
}

std::optional<miser::text::Node> miser::text::parse_tree(std::string language, const Sources& sources, FileId file,
                                                         Diagnostics& diagnostics) {
  Scanner scanner{std::move(language), sources[file].text, file, diagnostics};
  if (Parser(scanner).parse() != 0) return std::nullopt;
  return std::move(scanner.program);
}

miser::text::Node miser::text::parse_type(const Node& spelling) {
  std::string text = "mir 1 [type=<" + text_of(spelling) + ">]";
  Diagnostics ignored;
  Scanner scanner{"mir", text, {}, ignored};
  if (Parser(scanner).parse() != 0 || scanner.program.items.size() != 2) reject(spelling, "`" + spelling.text + "` is not a type");
  return std::move(scanner.program.items[0]);
}
