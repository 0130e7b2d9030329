(* Only the types: a program has one thread. A program may name these, but a use that it reaches is an error. *)

type !'a t
type id = private int

external spawn : (unit -> 'a) -> 'a t = "%absent"
external join : 'a t -> 'a = "%absent"
external get_id : 'a t -> id = "%absent"
external self : unit -> id = "%absent"
external before_first_spawn : (unit -> unit) -> unit = "%absent"
external at_exit : (unit -> unit) -> unit = "%absent"
external cpu_relax : unit -> unit = "%absent"
external is_main_domain : unit -> bool = "%absent"
external recommended_domain_count : unit -> int = "%absent"
external self_index : unit -> int = "%absent"

module DLS = struct
  type !'a key

  external new_key : ?split_from_parent:('a -> 'a) -> (unit -> 'a) -> 'a key = "%absent"
  external get : 'a key -> 'a = "%absent"
  external set : 'a key -> 'a -> unit = "%absent"
end
