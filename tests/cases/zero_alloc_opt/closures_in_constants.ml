(* A constant record, tuple or option that holds functions is as good as the functions themselves. *)
type 'a monoid = { zero : 'a; plus : 'a -> 'a -> 'a }
type 'a ring = { sum : 'a monoid; product : 'a monoid }

let sums = { zero = 0; plus = ( + ) }
let products = { zero = 1; plus = ( * ) }
let floats = { sum = { zero = 0.; plus = ( +. ) }; product = { zero = 1.; plus = ( *. ) } }
let rec reduce m = function [] -> m.zero | x :: rest -> m.plus x (reduce m rest)

let rec horner r x = function
  | [] -> r.sum.zero
  | c :: rest -> r.sum.plus c (r.product.plus x (horner r x rest))

let[@zero_alloc] both items = reduce sums items + reduce products items (* measured: both nor=0 *)
let[@zero_alloc] polynomial x items = horner floats x items (* measured: polynomial nor=0 *)

let[@inline never] compose pair x = fst pair (snd pair x)
let[@zero_alloc] triple_next x = compose (succ, fun y -> 3 * y) x (* measured: triple_next nor=0 *)

let rec total ?(weight = fun x -> x) = function [] -> 0 | x :: rest -> weight x + total ~weight rest
let[@zero_alloc] squares items = total ~weight:(fun x -> x * x) items (* measured: squares nor=0 *)

(* A mutable field is read when it is called, whatever the record started with. *)
type counter = { mutable step : int -> int; finish : int -> int }

let counter = { step = succ; finish = (fun n -> -n) }
let rec count c n = if n = 0 then 0 else c.finish (c.step (count c (n - 1)))
let counted n = count counter n (* summary: counted nor=top *)

(* A recursion that wraps its argument again at each step still compiles. *)
let rec nest m n = if n = 0 then m.plus m.zero 1 else 1 + nest { m with plus = (fun a b -> 2 * m.plus a b) } (n - 1)

let () =
  let items = Sys.opaque_identity [ 2; 3; 4 ] in
  Printf.printf "%d %g %d %d\n" (both items) (polynomial 2. [ 1.; 0.5; 3. ]) (triple_next 4) (squares items);
  Printf.printf "%d\n" (counted 3);
  counter.step <- (fun n -> List.length (Sys.opaque_identity [ n ]) + n + 9);
  Printf.printf "%d %d\n" (counted 3) (nest sums 12)
