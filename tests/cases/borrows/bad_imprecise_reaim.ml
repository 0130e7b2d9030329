(* Safe, but rejected: one path re-aims p while r is live, so p comes to depend on itself. *)
type cell = { mutable f : int } [@@owned]

let f (first : &mut cell) (q : &mut cell) (k : bool) : unit =
  let mutable p = first in
  let r = &mut !p.f in
  if k then p <- q;
  r := 1;
  !p.f <- 2 (* error: borrow-conflict *)
