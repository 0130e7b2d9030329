(* Only types can do without an `.ml` file. *)
type t = int
val origin : t (* error: type *)
