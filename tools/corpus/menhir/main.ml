(* Parses random lines through the table interpreter, and explains the wrong ones with its inspection API. *)

open Parser
module I = MenhirInterpreter

let some_tokens = [ NUMBER 0.; NAME "x"; LET; IN; EQUAL; PLUS; TIMES; OPEN; CLOSE; END ]

(* The numbers of `Random` depend on OCaml's version. *)
let seed = ref 1
let random bound = seed := ((!seed * 1103515245) + 12345) land 0x7fffffff; (!seed lsr 8) mod bound

let rec term depth =
  let name () = NAME (String.make 1 "xyz".[random 3]) in
  match random (if depth = 0 then 2 else 6) with
  | 0 -> [ NUMBER (float (random 2000) /. 1000.) ]
  | 1 -> [ name () ]
  | 2 -> (OPEN :: term (depth - 1)) @ [ CLOSE ]
  | 3 -> [ LET; name (); EQUAL ] @ term (depth - 1) @ (IN :: term (depth - 1))
  | n -> term (depth - 1) @ ((if n = 4 then PLUS else TIMES) :: term (depth - 1))

let show : type a. a I.symbol -> a -> string = fun symbol value ->
  match symbol with
  | I.T I.T_NUMBER -> Printf.sprintf "%.3f" value
  | I.T I.T_NAME -> value
  | I.T _ -> "token"
  | I.N I.N_term -> Printf.sprintf "term(%.3f)" (value [])
  | I.N I.N_line -> "line"

let rec stack env =
  match I.top env, I.pop env with
  | Some (I.Element (state, value, _, _)), Some below ->
    Printf.sprintf "%s/%d" (show (I.incoming_symbol state) value) (List.length (I.items state)) :: stack below
  | _ -> []

let explain before _ =
  let accepted = List.filter (fun token -> I.acceptable before token Lexing.dummy_pos) some_tokens in
  let items = match before with I.InputNeeded env -> stack env | _ -> [] in
  Printf.sprintf "%d tokens could follow %s" (List.length accepted) (String.concat " " (List.rev items))

let () =
  for _ = 1 to 20_000 do
    let tokens = Queue.of_seq (List.to_seq (List.filter (fun _ -> random 100 > 0) (term 7))) in
    let next () = (Option.value (Queue.take_opt tokens) ~default:END, Lexing.dummy_pos, Lexing.dummy_pos) in
    print_endline
      (I.loop_handle_undo (fun value -> string_of_float (value [])) explain next (Incremental.line Lexing.dummy_pos))
  done
