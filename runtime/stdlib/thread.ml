(* Only the types: a program has one thread. A program may name these, but a use that it reaches is an error. *)

type t

exception Exit

external create : ('a -> 'b) -> 'a -> t = "%absent"
external self : unit -> t = "%absent"
external id : t -> int = "%absent"
external join : t -> unit = "%absent"
external delay : float -> unit = "%absent"
external yield : unit -> unit = "%absent"
external exit : unit -> unit = "%absent"
external default_uncaught_exception_handler : exn -> unit = "%absent"
external set_uncaught_exception_handler : (exn -> unit) -> unit = "%absent"
