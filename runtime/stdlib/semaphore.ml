(* Only the types: a program has one thread. A program may name these, but a use that it reaches is an error. *)

module Counting = struct
  type t

  external make : int -> t = "%absent"
  external release : t -> unit = "%absent"
  external acquire : t -> unit = "%absent"
  external try_acquire : t -> bool = "%absent"
  external get_value : t -> int = "%absent"
end

module Binary = struct
  type t

  external make : bool -> t = "%absent"
  external release : t -> unit = "%absent"
  external acquire : t -> unit = "%absent"
  external try_acquire : t -> bool = "%absent"
end
