(* Symbolic differentiation, with constructors that simplify. *)
type term = Number of int | X | Sum of term * term | Product of term * term

let sum a b = match a, b with Number 0, t | t, Number 0 -> t | Number m, Number n -> Number (m + n) | _ -> Sum (a, b)

let product a b =
  match a, b with Number 0, _ | _, Number 0 -> Number 0 | Number 1, t | t, Number 1 -> t | _ -> Product (a, b)

let rec derive = function
  | Number _ -> Number 0
  | X -> Number 1
  | Sum (a, b) -> sum (derive a) (derive b)
  | Product (a, b) -> sum (product (derive a) b) (product a (derive b))

let rec at x = function Number n -> n | X -> x | Sum (a, b) -> at x a + at x b | Product (a, b) -> at x a * at x b
let rec rising n = if n = 0 then X else Product (Sum (X, Number n), rising (n - 1))
let () = print_int (at 2 (derive (derive (derive (derive (rising 11)))))); print_newline ()
