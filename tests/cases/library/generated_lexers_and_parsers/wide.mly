/* More than 16 tokens have arguments, so their tags are in a word of their own. */
%{
let span () = Printf.sprintf "@%d-%d" (symbol_start ()) (symbol_end ())
let parse_error message = print_string ("[" ^ message ^ "]")
%}
%token <int> T0 T1 T2 T3 T4 T5 T6 T7 T8 T9 T10 T11 T12 T13
%token <float> REAL
%token <string * char option> WORD
%token <string> QUOTED
%token OPEN CLOSE SEMI PLUS EOF
%left PLUS
%start items single
%type <string list> items
%type <string> single
%%
items: list EOF { List.rev $1 };
single: item SEMI { $1 };
list: { [] } | list item SEMI { $2 :: $1 } | list error SEMI { ("error" ^ span ()) :: $1 };
sign: { "" } | T13 { "!" };
item:
  | T0 { if $1 = 0 then raise Parse_error else string_of_int $1 }
  | sign REAL { Printf.sprintf "%s%g%s/%d" $1 $2 (span ()) (rhs_start 1) }
  | WORD { fst $1 ^ (match snd $1 with None -> "" | Some c -> "." ^ Char.escaped c) }
  | QUOTED { string_of_int (Narrow.sum (Narrow_lexer.token) (Lexing.from_string $1)) }
  | item PLUS item { Printf.sprintf "(%s+%s)/%d" $1 $3 (rhs_end 2) }
  | OPEN list CLOSE { "<" ^ String.concat " " (List.rev $2) ^ ">" ^ span () };
