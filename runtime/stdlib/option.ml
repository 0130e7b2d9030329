(* A value that may be missing. *)

let none = None
let some x = Some x
let value option ~default = match option with Some x -> x | None -> default
let get = function Some x -> x | None -> raise (Invalid_argument "option is None")
let bind option f = match option with Some x -> f x | None -> None
let join = function Some option -> option | None -> None
let map f = function Some x -> Some (f x) | None -> None
let fold ~none ~some = function Some x -> some x | None -> none
let iter f = function Some x -> f x | None -> ()
let is_none = function Some _ -> false | None -> true
let is_some = function Some _ -> true | None -> false

let equal (same : 'a -> 'a -> bool) a b =
  match (a, b) with Some x, Some y -> same x y | None, None -> true | _ -> false

let compare (order : 'a -> 'a -> int) a b =
  match (a, b) with Some x, Some y -> order x y | None, None -> 0 | None, Some _ -> -1 | Some _, None -> 1

let to_result ~none = function Some x -> Ok x | None -> Error none
let to_list = function Some x -> [ x ] | None -> []
let to_seq = function Some x -> Seq.return x | None -> Seq.empty

(* Last, so that the types above, and so error messages, say `option` and not `t`. *)
type 'a t = 'a option = None | Some of 'a
