(* Insertion into an AVL tree: nested patterns, and allocation on every path. *)
type tree = Leaf | Node of tree * int * tree * int

let height = function Leaf -> 0 | Node (_, _, _, h) -> h
let node l x r = Node (l, x, r, 1 + if height l > height r then height l else height r)

let balance l x r =
  match l, r with
  | Node (a, y, b, h), _ when h > height r + 1 -> (
      match b with
      | Node (b1, z, b2, hb) when hb > height a -> node (node a y b1) z (node b2 x r)
      | _ -> node a y (node b x r))
  | _, Node (a, y, b, h) when h > height l + 1 -> (
      match a with
      | Node (a1, z, a2, ha) when ha > height b -> node (node l x a1) z (node a2 y b)
      | _ -> node (node l x a) y b)
  | _ -> node l x r

let rec add x = function
  | Leaf -> node Leaf x Leaf
  | Node (l, y, r, _) as tree -> if x < y then balance (add x l) y r else if x > y then balance l y (add x r) else tree

let rec size = function Leaf -> 0 | Node (l, _, r, _) -> size l + 1 + size r

let () =
  let tree = ref Leaf in
  for i = 1 to 1000 do tree := add (i * i mod 2003) !tree done;
  print_int (size !tree); print_char ' '; print_int (height !tree); print_newline ()
