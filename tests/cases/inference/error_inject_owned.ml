(* A `dyn` can be copied, so it cannot hold an owned value. *)
type counter = { mutable count : int } [@@owned]

let forget (c : counter) = dyn (Some c) (* error: borrow-type *)
