(* Only the types: a program has one thread. A program may name these, but a use that it reaches is an error. *)

type t

external create : unit -> t = "%absent"
external lock : t -> unit = "%absent"
external unlock : t -> unit = "%absent"
external try_lock : t -> bool = "%absent"
external protect : t -> (unit -> 'a) -> 'a = "%absent"
