type token =
  | DIGIT of (
# 2 "narrow.mly"
        int
# 6 "narrow.ml"
)
  | MINUS
  | END

open Parsing
let _ = parse_error;;
let yytransl_const = [|
  258 (* MINUS *);
  259 (* END *);
    0|]

let yytransl_block = [|
  257 (* DIGIT *);
    0|]

let yylhs = "\255\255\
\001\000\001\000\001\000\000\000"

let yylen = "\002\000\
\001\000\002\000\002\000\002\000"

let yydefred = "\000\000\
\000\000\000\000\000\000\000\000\001\000\004\000\002\000\003\000"

let yydgoto = "\002\000\
\006\000"

let yysindex = "\002\000\
\255\254\000\000\255\254\255\254\000\000\000\000\000\000\000\000"

let yyrindex = "\000\000\
\000\000\000\000\000\000\000\000\000\000\000\000\000\000\000\000"

let yygindex = "\000\000\
\001\000"

let yytablesize = 5
let yytable = "\003\000\
\004\000\005\000\001\000\007\000\008\000"

let yycheck = "\001\001\
\002\001\003\001\001\000\003\000\004\000"

let yynames_const = "\
  MINUS\000\
  END\000\
  "

let yynames_block = "\
  DIGIT\000\
  "

let yyact = [|
  (fun _ -> failwith "parser")
; (fun __caml_parser_env ->
    Obj.repr(
# 7 "narrow.mly"
         ( 0 )
# 65 "narrow.ml"
               : int))
; (fun __caml_parser_env ->
    let _1 = (Parsing.peek_val __caml_parser_env 1 : int) in
    let _2 = (Parsing.peek_val __caml_parser_env 0 : int) in
    Obj.repr(
# 7 "narrow.mly"
                           ( _1 + _2 )
# 73 "narrow.ml"
               : int))
; (fun __caml_parser_env ->
    let _2 = (Parsing.peek_val __caml_parser_env 0 : int) in
    Obj.repr(
# 7 "narrow.mly"
                                                   ( - _2 )
# 80 "narrow.ml"
               : int))
(* Entry sum *)
; (fun __caml_parser_env -> raise (Parsing.YYexit (Parsing.peek_val __caml_parser_env 0)))
|]
let yytables =
  { Parsing.actions=yyact;
    Parsing.transl_const=yytransl_const;
    Parsing.transl_block=yytransl_block;
    Parsing.lhs=yylhs;
    Parsing.len=yylen;
    Parsing.defred=yydefred;
    Parsing.dgoto=yydgoto;
    Parsing.sindex=yysindex;
    Parsing.rindex=yyrindex;
    Parsing.gindex=yygindex;
    Parsing.tablesize=yytablesize;
    Parsing.table=yytable;
    Parsing.check=yycheck;
    Parsing.error_function=parse_error;
    Parsing.names_const=yynames_const;
    Parsing.names_block=yynames_block }
let sum (lexfun : Lexing.lexbuf -> token) (lexbuf : Lexing.lexbuf) =
   (Parsing.yyparse yytables 1 lexfun lexbuf : int)
