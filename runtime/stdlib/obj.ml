(* Casts, which keep a value's word. The rest of OCaml's module reads headers, and values have none. *)

type t

external repr : 'a -> t = "%identity"
external obj : t -> 'a = "%identity"
external magic : 'a -> 'b = "%identity"
