(* A value of one of two types. *)

type ('a, 'b) t = Left of 'a | Right of 'b

let left x = Left x
let right x = Right x
let is_left = function Left _ -> true | Right _ -> false
let is_right = function Left _ -> false | Right _ -> true
let find_left = function Left x -> Some x | Right _ -> None
let find_right = function Left _ -> None | Right x -> Some x
let map_left f = function Left x -> Left (f x) | Right x -> Right x
let map_right f = function Left x -> Left x | Right x -> Right (f x)
let map ~left ~right = function Left x -> Left (left x) | Right x -> Right (right x)
let fold ~left ~right = function Left x -> left x | Right x -> right x
let iter ~left ~right either : unit = fold ~left ~right either
let for_all ~left ~right either : bool = fold ~left ~right either

let equal ~(left : 'a -> 'a -> bool) ~(right : 'b -> 'b -> bool) a b =
  match (a, b) with Left x, Left y -> left x y | Right x, Right y -> right x y | _ -> false

let compare ~(left : 'a -> 'a -> int) ~(right : 'b -> 'b -> int) a b =
  match (a, b) with
  | Left x, Left y -> left x y
  | Right x, Right y -> right x y
  | Left _, Right _ -> -1
  | Right _, Left _ -> 1
