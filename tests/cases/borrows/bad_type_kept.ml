(* A function or a `lazy` that may be kept cannot use a borrow or an owned value. *)
type lst = Nil | Cons of int * lst [@@owned]

let consume (_ : lst) = true
let suspended (r : &int) = lazy (!r + 1) (* error: borrow-type *)
let captured (l : lst) = ignore (fun () -> consume l) (* error: borrow-type *)
