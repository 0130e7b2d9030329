(* Safe, but rejected: the join ties y and z together, so using a ends z. *)
let f (a : &mut int) (b : &mut int) (c : &mut int) (k : bool) : unit =
  let (y, z) = if k then (a, b) else (b, c) in
  y := 1;
  a := 2; (* note *)
  z := 3 (* error: borrow-conflict *)
