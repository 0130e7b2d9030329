(* A closure that captures or takes a dyn is passed as its captures, and none of them is boxed. *)
let[@inline never] rec fold_range f acc lo hi = if lo > hi then acc else fold_range f (f acc lo) (lo + 1) hi
let scale up = if up then dyn 2 else dyn 0.5

let[@zero_alloc] weighted up n =
  let k = scale up in
  Generic.mul 1. (fold_range (fun acc i -> Generic.add acc (Generic.mul k i)) (dyn 0) 1 n) :?> float

let[@zero_alloc] chosen up (n : int) =
  let f = if up then fun v -> Generic.add v 1 else fun v -> Generic.sub v 0.5 in
  Generic.mul 1. (f n) :?> float

(* The box belongs to the caller: an instance must not break its function's promise. *)
let[@zero_alloc] keep (cell : dyn ref) x = cell := x
let[@zero_alloc] read x = x :?> int
let[@zero_alloc] through (n : int) = read (dyn n)
let[@zero_alloc] wrapped () = Some (dyn 1, dyn "static")

(* measured: weighted nor=0 *)
(* measured: chosen nor=0 *)
(* measured: keep nor=0 *)
(* measured: through nor=0 *)
let () =
  let cell = ref (dyn 0) in
  for n = 3 to 4 do
    keep cell (dyn n);
    Generic.print (weighted (n = 3) 10, chosen (n = 3) n, !cell, through n, Option.get (wrapped ()))
  done
