(* A broken method is still a generic function to its callers, and a broken function may give a borrow. *)
method total (x : int) rest... = x + "" (* error: type *)
method total (x : float) = x +. 1 (* error: type *)

let spread t = total t...

type tree = Leaf | Node of tree * tree [@@owned]

let same (t : &tree) : &tree = t + 1 (* error: type *)
let depth (_ : &tree) = 0
let left (t : &tree) = match same t with Node (l, _) -> depth l | Leaf -> 0
