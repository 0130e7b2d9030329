(* The LALR(1) engine that runs the tables of ocamlyacc, with yacc's recovery from errors (Johnson, "Yacc: Yet
   Another Compiler-Compiler", section 7). *)

exception Parse_error
exception YYexit of Obj.t

(* There is one stack, since an action asks for positions without naming its parser. A parser that an action
   starts works on top of the stack. *)
type parser_env = {
  mutable states : int array;
  mutable values : Obj.t array;
  mutable starts : Lexing.position array;
  mutable ends : Lexing.position array;
  mutable top : int;
  mutable rule_top : int; (* The last symbol of the rule whose action is running. *)
  mutable rule_length : int;
}

(* A state's shifts, its reductions and a nonterminal's gotos are sparse rows, which overlap in `table`.
   `sindex`, `rindex` and `gindex` say where a row starts, and `check` has the column of each slot. *)
type parse_tables = {
  actions : (parser_env -> Obj.t) array;
  transl_const : int array; (* The symbol of each constant constructor of the type of tokens, and then a 0. *)
  transl_block : int array; (* The same for the other constructors. *)
  lhs : string;
  len : string;
  defred : string; (* The rule that a state reduces by without reading a token, or 0. *)
  dgoto : string;
  sindex : string;
  rindex : string;
  gindex : string;
  tablesize : int;
  table : string;
  check : string;
  error_function : string -> unit;
  names_const : string;
  names_block : string;
}

external cast : 'a -> 'b = "%opaque"
external int64_and : int64 -> int64 -> int64 = "%int64_and"
external int64_sub : int64 -> int64 -> int64 = "%int64_sub"
external int_of_int64 : int64 -> int = "%int_of_int64"

let entry = Miser_table.entry
let nothing : Obj.t = cast ()

(* ---- The stack ---- *)

let initial_depth = 100

let stack =
  { states = Array.make initial_depth 0; values = Array.make initial_depth nothing;
    starts = Array.make initial_depth Lexing.dummy_pos; ends = Array.make initial_depth Lexing.dummy_pos;
    top = 0; rule_top = 0; rule_length = 0 }

let[@inline never] grow () =
  let doubled items filler = Array.append items (Array.make (Array.length items) filler) in
  stack.states <- doubled stack.states 0;
  stack.values <- doubled stack.values nothing;
  stack.starts <- doubled stack.starts Lexing.dummy_pos;
  stack.ends <- doubled stack.ends Lexing.dummy_pos

let set_top top = stack.top <- top; if top >= Array.length stack.states then grow ()
let clear_parser () = Array.fill stack.values 0 (Array.length stack.values) nothing
let peek_val env depth = cast env.values.(env.rule_top - depth)

let rhs_start_pos n = stack.starts.(stack.rule_top - stack.rule_length + n)
let rhs_end_pos n = stack.ends.(stack.rule_top - stack.rule_length + n)
let symbol_end_pos () = stack.ends.(stack.rule_top)

(* A rule starts with the first of its symbols that is not empty. *)
let symbol_start_pos () =
  let rec from n =
    if n > stack.rule_length then symbol_end_pos ()
    else if rhs_start_pos n = rhs_end_pos n then from (n + 1)
    else rhs_start_pos n
  in
  from 1

let symbol_start () = (symbol_start_pos ()).pos_cnum
let symbol_end () = (symbol_end_pos ()).pos_cnum
let rhs_start n = (rhs_start_pos n).pos_cnum
let rhs_end n = (rhs_end_pos n).pos_cnum

(* ---- Tokens ---- *)

(* The tables say how many constructors of each kind the type of tokens has, and by runtime/layout.h that is
   enough to take a token apart. *)
type untagged = { argument : Obj.t }
type tagged = { tag : int; after_tag : Obj.t }

let max_pointer_tags = 16
let is_constant tables (token : Obj.t) = cast token < Array.length tables.transl_const - 1
let has_tag_word tables = Array.length tables.transl_block - 1 > max_pointer_tags
let pointer_tag (token : Obj.t) = int64_and (cast token) 15L

let constructor_number tables token =
  if is_constant tables token then cast token
  else if has_tag_word tables then (cast token).tag
  else int_of_int64 (pointer_tag token)

let symbol_of tables token =
  (if is_constant tables token then tables.transl_const else tables.transl_block).(constructor_number tables token)

let argument_of tables token =
  if is_constant tables token then nothing
  else if has_tag_word tables then (cast token).after_tag
  else (cast (int64_sub (cast token) (pointer_tag token))).argument

(* An exception is the one block that always knows its argument's type. *)
external text_of_argument : exn -> string = "miser_token_argument"

let show_argument (type token) (token : token) = let exception Token of token in text_of_argument (Token token)

let name_of tables show token =
  let name_in names = String.trim (List.nth (String.split_on_char '\000' names) (constructor_number tables token)) in
  if is_constant tables token then name_in tables.names_const else name_in tables.names_block ^ "(" ^ show token ^ ")"

(* ---- Parsing ---- *)

let no_symbol = -1
let end_symbol = 0
let error_symbol = 256
let quiet_shifts = 3 (* After an error, no other is reported until this many tokens have been shifted. *)

type parser = {
  tables : parse_tables;
  lexer : Lexing.lexbuf -> Obj.t;
  show : Obj.t -> string; (* The argument of a token, for the trace. *)
  lexbuf : Lexing.lexbuf;
  bottom : int;
  mutable symbol : int; (* The lookahead, its argument and its place. *)
  mutable value : Obj.t;
  mutable start : Lexing.position;
  mutable stop : Lexing.position;
  mutable quiet_for : int;
}

let is_tracing = ref false
let set_trace is_on = let was_on = !is_tracing in is_tracing := is_on; was_on
let trace_in state event = prerr_endline ("State " ^ string_of_int state ^ ": " ^ event)

(* What a row has in that column, or -1. *)
let[@inline] look_up tables rows row column =
  let first = entry rows row in
  let slot = first + column in
  if first <> 0 && slot >= 0 && slot <= tables.tablesize && entry tables.check slot = column then entry tables.table slot
  else -1

let read_token parser state =
  let token = parser.lexer parser.lexbuf in
  parser.symbol <- symbol_of parser.tables token;
  parser.value <- argument_of parser.tables token;
  parser.start <- parser.lexbuf.lex_start_p;
  parser.stop <- parser.lexbuf.lex_curr_p;
  if !is_tracing then trace_in state ("read token " ^ name_of parser.tables parser.show token)

(* The action of a start symbol raises `YYexit`, with the result. *)
let rec step parser state =
  let tables = parser.tables in
  let only_rule = entry tables.defred state in
  if only_rule <> 0 then reduce parser state only_rule
  else begin
    if parser.symbol = no_symbol then read_token parser state;
    let next = look_up tables tables.sindex state parser.symbol in
    if next >= 0 then begin
      parser.symbol <- no_symbol;
      if parser.quiet_for > 0 then parser.quiet_for <- parser.quiet_for - 1;
      shift parser state next
    end
    else
      let rule = look_up tables tables.rindex state parser.symbol in
      if rule >= 0 then reduce parser state rule
      else begin
        if parser.quiet_for = 0 then tables.error_function "syntax error";
        recover parser state
      end
  end

and shift parser state next =
  if !is_tracing then trace_in state ("shift to state " ^ string_of_int next);
  let top = stack.top + 1 in
  set_top top;
  stack.states.(top) <- next;
  stack.values.(top) <- parser.value;
  stack.starts.(top) <- parser.start;
  stack.ends.(top) <- parser.stop;
  step parser next

and reduce parser state rule =
  if !is_tracing then trace_in state ("reduce by rule " ^ string_of_int rule);
  let tables = parser.tables and last = stack.top in
  stack.rule_top <- last;
  stack.rule_length <- entry tables.len rule;
  let first = last - stack.rule_length + 1 in
  set_top first;
  let nonterminal = entry tables.lhs rule in
  let special = look_up tables tables.gindex nonterminal stack.states.(first - 1) in
  let next = if special >= 0 then special else entry tables.dgoto nonterminal in
  match tables.actions.(rule) stack with
  | exception YYexit result -> result
  | exception Parse_error -> recover parser next
  | value ->
      stack.states.(first) <- next;
      stack.values.(first) <- value;
      stack.ends.(first) <- stack.ends.(last);
      if first > last then stack.starts.(first) <- stack.ends.(last);
      step parser next

(* Pops to a state that can shift `error`. If that has just been done, drops the lookahead instead. *)
and recover parser state =
  if parser.quiet_for < quiet_shifts then (parser.quiet_for <- quiet_shifts; shift_error parser state)
  else if parser.symbol = end_symbol then raise Parse_error
  else begin
    if !is_tracing then prerr_endline "Discarding last token read";
    parser.symbol <- no_symbol;
    step parser state
  end

and shift_error parser state =
  let exposed = stack.states.(stack.top) in
  let next = look_up parser.tables parser.tables.sindex exposed error_symbol in
  if !is_tracing then
    prerr_endline ((if next >= 0 then "Recovering in state " else "Discarding state ") ^ string_of_int exposed);
  if next >= 0 then shift parser state next
  else if stack.top > parser.bottom then (stack.top <- stack.top - 1; shift_error parser state)
  else begin
    if !is_tracing then prerr_endline "No more states to discard";
    raise Parse_error
  end

let last_failed : parser option ref = ref None

(* The first symbol is not from the lexer: it chooses among the grammar's start symbols. *)
let yyparse tables start_symbol (lexer : Lexing.lexbuf -> 'token) (lexbuf : Lexing.lexbuf) =
  let { top; rule_top; _ } = stack in
  let parser =
    { tables; lexer = cast lexer; show = cast (show_argument : 'token -> string); lexbuf; bottom = top + 1;
      symbol = start_symbol; value = nothing; start = lexbuf.lex_curr_p; stop = lexbuf.lex_curr_p; quiet_for = 0 }
  in
  let restore () = stack.top <- top; stack.rule_top <- rule_top in
  match step parser 0 with
  | result -> restore (); cast result
  | exception failure -> restore (); last_failed := Some parser; raise failure

let is_current_lookahead token =
  match !last_failed with Some parser -> symbol_of parser.tables (cast token) = parser.symbol | None -> false

let parse_error (_ : string) = ()
