(* Each function has one mistake, which only a pool can show. *)
type 'r cell = { mutable at : &'r mut int; mutable count : int }

let aim (p : &mut &'r mut int) (q : &'r mut int) : unit = p := q
let target (p : &'s mut &mut int) : &'s mut int = !p

let after_a_join k =
  let mutable a = 0 in let mutable b = 0 in let mutable c = 0 in
  let mutable r = &mut a in let mutable s = &mut b in
  let p = if k then &mut r else &mut s in
  p := &mut c;
  c <- 1;
  s := 2 (* error: borrow-conflict *)

let shared_after_a_join k =
  let a = 0 in let mutable c = 0 in
  let mutable r = &a in let mutable s = &a in
  let p = &mut r in let q = &mut s in
  (if k then p else q) := &c;
  c <- 1;
  !r (* error: borrow-conflict *)

let in_a_handler () =
  let mutable a = 0 in let mutable b = 0 in
  let mutable r = &mut a in
  try aim (&mut r) (&mut b); raise Exit with Exit -> b <- 1; r := 2 (* error: borrow-conflict *)

let outer_ends_with_inner () =
  let mutable a = 0 in
  let mutable r = &mut a in
  let t = target (&mut r) in
  a <- 1;
  t := 2 (* error: borrow-conflict *)

let lending_ends_what_is_under () =
  let mutable a = 0 in
  let mutable r = &mut a in
  let t = &mut !r in
  let p = &mut r in
  !p := 1;
  t := 2 (* error: borrow-conflict *)

let wrong_region (p : &mut &'a mut int) (q : &'b mut int) : unit =
  p := q (* error: borrow-escapes *)

let wrong_region_deep (p : &mut &'s mut &'r mut int) (q : &'s mut int) : unit =
  !p := q (* error: borrow-escapes *)

let swapped (p : &mut &'a mut int) (q : &mut &'a mut int) : unit =
  let mutable local = 0 in
  let mutable r = &mut local in
  Borrow.swap p q;
  Borrow.swap p (&mut r) (* error: borrow-escapes *)

let stored_then_used (c : &mut 'r cell) (q : &'r mut int) : unit =
  !c.at <- q;
  q := 1; (* error: borrow-conflict *)
  !c.count <- 1

let twice (c : &mut 'r cell) : &'r mut int =
  !c.at (* error: borrow-escapes *)

let invariant (p : &'s mut &'a mut int) (_ : &'b int) : &'s mut &'b mut int =
  p (* error: borrow-escapes *)

let moved (c : cell) : unit =
  let d = c in
  d.at := c.count (* error: use-after-move *)

let argument_kept (r : &mut &'r mut int) (each : (&mut int -> unit) -> unit) : unit =
  let keep (x : &mut int) = r := x in (* error: borrow-escapes *)
  keep (&mut !(!r)) (* error: borrow-conflict *)
