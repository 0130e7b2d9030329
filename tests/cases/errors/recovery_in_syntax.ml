(* The parser starts again at the next item, and the names in the text that it skips stay defined. *)
let half_written x =
let swallowed = 1 + "one" (* error: type *)
let noticed_here = half_written 1 (* error: syntax *)

let ends_too_soon x =
  print_int x
  let y = x + 1 in (* error: syntax *)
  y

let uses_it = ends_too_soon 1 + 1

type colour = Red | Green of | Blue (* error: syntax *)
type point = { x : int, y : int } (* error: syntax *)

let name = function Red -> "red" | _ -> "other"
let origin : point = { x = 0; y = 0 }

let first, second = (1, 2)) (* error: syntax *)
let ( +! ) a b = a + + * b (* error: syntax *)
let sum = first +! second

module Flat = struct
let a = ] (* error: syntax *)
let b = 2
end

let from_flat = Flat.a + Flat.b

let rec even n = n = 0 || odd (n - 1
and odd n = n <> 0 && even (n - 1) (* error: syntax *)

let before = 1
pair = { mutable left : int; right : int } (* error: syntax *)
let swap (p : pair) = { left = p.right; right = p.left }

let too_big = 99999999999999999999 (* error: limit *)
let uses_all = even too_big && odd sum

let () =
let unindented = ) in (* error: syntax *)
let next = unindented in
print_int next
;;
print_char "after" (* error: type *)

let[@inline] last = no_such_name (* error: unbound *)
