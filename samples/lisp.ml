(* A small Scheme: a reader, closures over mutable environments, and tail calls that take no stack because the
   interpreter's own do not. It runs the program at the end of this file, or those given as arguments:

     miser run samples/lisp.ml -- '((lambda (x) (+ x x)) 21)' *)

module Names = Map.Make (String)

type value =
  | Number of int
  | Truth of bool
  | Symbol of string
  | Items of value list
  | Procedure of (value list -> value)

exception Error of string

let fail format = Printf.ksprintf (fun message -> raise (Error message)) format

let rec show = function
  | Number n -> string_of_int n
  | Truth b -> if b then "#t" else "#f"
  | Symbol name -> name
  | Items items -> "(" ^ String.concat " " (List.map show items) ^ ")"
  | Procedure _ -> "#<procedure>"

let tokens text =
  let spaced = Buffer.create 256 in
  text
  |> String.iter (function
       | ('(' | ')' | '\'') as c -> Printf.bprintf spaced " %c " c
       | '\n' | '\t' -> Buffer.add_char spaced ' '
       | c -> Buffer.add_char spaced c);
  Buffer.contents spaced |> String.split_on_char ' ' |> List.filter (( <> ) "")

(* Gives one value, and the tokens after it. *)
let rec read = function
  | [] -> fail "the text ends too soon"
  | ")" :: _ -> fail "unexpected )"
  | "(" :: rest -> read_items [] rest
  | "'" :: rest ->
      let quoted, rest = read rest in
      (Items [ Symbol "quote"; quoted ], rest)
  | (("#t" | "#f") as word) :: rest -> (Truth (word = "#t"), rest)
  | word :: rest -> ((match int_of_string_opt word with Some n -> Number n | None -> Symbol word), rest)

and read_items items = function
  | ")" :: rest -> (Items (List.rev items), rest)
  | tokens ->
      let item, rest = read tokens in
      read_items (item :: items) rest

let globals : (string, value ref) Hashtbl.t = Hashtbl.create 64

let find name locals =
  match Names.find_opt name locals with
  | Some cell -> cell
  | None -> ( try Hashtbl.find globals name with Not_found -> fail "%s is not defined" name)

let rec bind locals parameters arguments =
  match (parameters, arguments) with
  | [], [] -> locals
  | Symbol name :: parameters, value :: arguments -> bind (Names.add name (ref value) locals) parameters arguments
  | _ -> fail "the arguments do not fit the parameters"

let rec eval locals = function
  | Symbol name -> !(find name locals)
  | Items [ Symbol "quote"; value ] -> value
  | Items [ Symbol "if"; test; yes; no ] -> eval locals (match eval locals test with Truth false -> no | _ -> yes)
  | Items (Symbol "lambda" :: Items parameters :: body) ->
      Procedure (fun arguments -> eval_all (bind locals parameters arguments) body)
  | Items (Symbol "define" :: Items (name :: parameters) :: body) ->
      eval locals (Items [ Symbol "define"; name; Items (Symbol "lambda" :: Items parameters :: body) ])
  | Items [ Symbol "define"; Symbol name; expression ] ->
      Hashtbl.replace globals name (ref (eval locals expression));
      Symbol name
  | Items [ Symbol "set!"; Symbol name; expression ] ->
      find name locals := eval locals expression;
      Symbol name
  | Items (head :: arguments) -> (
      match eval locals head with
      | Procedure run -> run (List.map (eval locals) arguments)
      | other -> fail "%s is not a procedure" (show other))
  | constant -> constant

and eval_all locals = function
  | [] -> Items []
  | [ last ] -> eval locals last
  | first :: rest ->
      ignore (eval locals first);
      eval_all locals rest

let primitive name arguments =
  match (name, arguments) with
  | "+", [ Number a; Number b ] -> Number (a + b)
  | "-", [ Number a; Number b ] -> Number (a - b)
  | "*", [ Number a; Number b ] -> Number (a * b)
  | "<", [ Number a; Number b ] -> Truth (a < b)
  | "cons", [ first; Items rest ] -> Items (first :: rest)
  | "car", [ Items (first :: _) ] -> first
  | "cdr", [ Items (_ :: rest) ] -> Items rest
  | "null?", [ Items items ] -> Truth (List.is_empty items)
  | _ -> fail "%s cannot take %s" name (show (Items arguments))

let rec run_all = function
  | [] -> ()
  | tokens ->
      let expression, rest = read tokens in
      (match (expression, eval Names.empty expression) with
      | Items (Symbol "define" :: _), _ -> ()
      | _, value -> Printf.printf "%s => %s\n" (show expression) (show value));
      run_all rest

let example =
  {|(define (factorial n) (if (< n 2) 1 (* n (factorial (- n 1)))))
    (define (map f items) (if (null? items) '() (cons (f (car items)) (map f (cdr items)))))
    (map factorial '(1 5 10 20))

    (define (counter count) (lambda () (set! count (+ count 1)) count))
    (define tick (counter 0))
    (tick) (tick)

    (define (sum-to n total) (if (< n 1) total (sum-to (- n 1) (+ total n))))
    (sum-to 100000 0)

    (car 5)|}

let () =
  [ "+"; "-"; "*"; "<"; "cons"; "car"; "cdr"; "null?" ]
  |> List.iter (fun name -> Hashtbl.add globals name (ref (Procedure (primitive name))));
  let text = match List.tl (Array.to_list Sys.argv) with [] -> example | words -> String.concat " " words in
  try run_all (tokens text) with Error message -> print_endline ("error: " ^ message)
