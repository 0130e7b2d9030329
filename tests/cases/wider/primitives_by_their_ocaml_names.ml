(* A library may declare again the primitives of OCaml's own. *)
external ( + ) : int -> int -> int = "%addint"
external ( /. ) : float -> float -> float = "%divfloat"
external ( < ) : 'a -> 'a -> bool = "%lessthan"
external ( && ) : bool -> bool -> bool = "%sequand"
external next : int -> int = "%succint"
external cell : 'a -> 'a ref = "%makemutable"
external get : 'a ref -> 'a = "%field0"
external set : 'a ref -> 'a -> unit = "%setfield0"
external first : 'a * 'b -> 'a = "%field0"
external at : 'a array -> int -> 'a = "%array_safe_get"
external length : string -> int = "%string_length"
external reraise : exn -> 'a = "%reraise"
external line_of : 'a -> int * 'a = "%loc_LINE"
module Sealed : sig external ( * ) : int -> int -> int = "%mulint" end = Stdlib

let () =
  let r = cell 1. in
  set r (get r /. 4.);
  Printf.printf "%g %d %b %d\n" (get r) Sealed.(next (length "ab" + 1) * 2) ([ 2 ] < [ 1 ] && assert false) (first (line_of ()));
  try ignore (at [| 1 |] 1) with e -> (try reraise e with Invalid_argument text -> print_endline text)
