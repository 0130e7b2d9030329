(* The least fixed point over the call graph. Recursion, too, may never end. *)
type tree = Leaf | Node of tree * tree

let rec size = function Leaf -> 0 | Node (left, right) -> size left + 1 + size right
let rec mirror = function Leaf -> Leaf | Node (left, right) -> Node (mirror right, mirror left)

let[@inline never] rec even n = if n = 0 then None else odd (n - 1)
and[@inline never] odd n = if n = 0 then Some (Sys.opaque_identity n) else even (n - 1)

let[@inline never] rec ping items = pong (1 :: items)
and[@inline never] pong items = ping (2 :: items)
