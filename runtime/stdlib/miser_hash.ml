(* `Hashtbl.seeded_hash`, for the modules that should not have to load Hashtbl. *)

external seeded_with_limits : int -> int -> int -> 'a -> int = "%seeded_hash"
let seeded seed x = seeded_with_limits 10 100 seed x
