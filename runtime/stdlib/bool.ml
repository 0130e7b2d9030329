(* Booleans. *)

type t = bool

external not : bool -> bool = "%bool_not"
external ( && ) : bool -> bool -> bool = "%and"
external ( || ) : bool -> bool -> bool = "%or"
external equal : bool -> bool -> bool = "%eq"
external compare : bool -> bool -> int = "%word_compare"
external to_int : bool -> int = "%identity"
external hash : bool -> int = "miser_hash_int"
let seeded_hash seed (x : bool) = Miser_hash.seeded seed x
let to_float b = if b then 1. else 0.
let to_string b = string_of_bool b
