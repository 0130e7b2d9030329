(* The type with one value, as a functor's argument. *)

type t = unit

let equal () () = true
let compare () () = 0
let to_string () = "()"
