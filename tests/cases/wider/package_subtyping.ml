(* The two types may differ in anything but the values that they list. *)
module type EXACT = sig type t = float val value : t val same : 'a -> 'a -> bool end
module type HIDDEN = sig type t val value : t val same : t -> t -> bool end

let exact = (module struct type t = float let value = nan let same = ( = ) end : EXACT)

module Hidden = (val (exact :> (module HIDDEN)))
module Known = (val (exact :> (module HIDDEN with type t = float)))

let () = Printf.printf "%b %d %b\n" (Hidden.same Hidden.value Hidden.value) (Hashtbl.hash Hidden.value) (Known.same 0. (-0.))
