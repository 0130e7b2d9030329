(* A value, or the reason that there is none. *)

let ok x = Ok x
let error e = Error e
let value result ~default = match result with Ok x -> x | Error _ -> default
let get_ok = function Ok x -> x | Error _ -> raise (Invalid_argument "result is Error _")
let get_error = function Error e -> e | Ok _ -> raise (Invalid_argument "result is Ok _")
let bind result f = match result with Ok x -> f x | Error e -> Error e
let join = function Ok result -> result | Error e -> Error e
let map f = function Ok x -> Ok (f x) | Error e -> Error e
let map_error f = function Ok x -> Ok x | Error e -> Error (f e)
let fold ~ok ~error = function Ok x -> ok x | Error e -> error e
let iter f = function Ok x -> f x | Error _ -> ()
let iter_error f = function Ok _ -> () | Error e -> f e
let is_ok = function Ok _ -> true | Error _ -> false
let is_error = function Ok _ -> false | Error _ -> true

let equal ~(ok : 'a -> 'a -> bool) ~(error : 'b -> 'b -> bool) a b =
  match (a, b) with Ok x, Ok y -> ok x y | Error x, Error y -> error x y | _ -> false

let compare ~(ok : 'a -> 'a -> int) ~(error : 'b -> 'b -> int) a b =
  match (a, b) with
  | Ok x, Ok y -> ok x y
  | Error x, Error y -> error x y
  | Ok _, Error _ -> -1
  | Error _, Ok _ -> 1

let to_option = function Ok x -> Some x | Error _ -> None
let to_list = function Ok x -> [ x ] | Error _ -> []
let to_seq = function Ok x -> Seq.return x | Error _ -> Seq.empty

(* Last, so that the types above, and so error messages, say `result` and not `t`. *)
type ('a, 'e) t = ('a, 'e) result = Ok of 'a | Error of 'e
