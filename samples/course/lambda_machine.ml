(* An interpreter for the lambda calculus, with de Bruijn indices. *)
type term = Int of int | Var of int | Fun of term | Apply of term * term | Add of term * term
type value = Number of int | Closure of term * value list

let rec eval env = function
  | Int n -> Number n
  | Var index -> List.nth env index
  | Fun body -> Closure (body, env)
  | Apply (f, argument) -> (
      match eval env f with Closure (body, kept) -> eval (eval env argument :: kept) body | Number _ -> raise Exit)
  | Add (a, b) -> ( match eval env a, eval env b with Number m, Number n -> Number (m + n) | _ -> raise Exit)

let twice = Fun (Fun (Apply (Var 1, Apply (Var 1, Var 0))))
let rec doubled n f = if n = 0 then f else Apply (twice, doubled (n - 1) f)

let () =
  match eval [] (Apply (doubled 11 (Fun (Add (Var 0, Int 3))), Int 0)) with
  | Number n -> print_int n; print_newline ()
  | Closure _ -> print_endline "a function"
