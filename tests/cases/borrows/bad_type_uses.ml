(* What a use of a variable may not do. *)
type lst = Nil | Cons of int * lst [@@owned]

let consume (_ : lst) = true
let in_guard (l : lst) = match l with Cons (_, t) when consume t -> 1 | _ -> 0 (* error: borrow-type *)
let write_in_guard (l : &mut lst) = match l with Cons _ when (l := Nil; true) -> 1 | _ -> 0 (* error: borrow-type *)
let out_of_array (a : lst array) = consume a.(0) (* error: borrow-type *)
let out_of_pattern (l : &mut lst) = match !l with Cons (_, t) -> consume t | Nil -> false (* error: borrow-type *)
