(* Only the types: a program has one thread. A program may name these, but a use that it reaches is an error. *)

type t

external create : unit -> t = "%absent"
external wait : t -> Mutex.t -> unit = "%absent"
external signal : t -> unit = "%absent"
external broadcast : t -> unit = "%absent"
