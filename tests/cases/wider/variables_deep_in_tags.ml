let wrap x = `A (`B (`C (`D (`E x))))
let same (`A (`B (`C (`D (`E (x, y)))))) = x = y

type 'a w = [ `W of 'a ]

type 'a tree = [ `Leaf of 'a | `Node of 'a tree * 'a tree * 'a tree list ]

let rec size : _ tree -> int = function `Leaf _ -> 1 | `Node (a, b, _) -> size a + size b
let deepest (`A (`A (`A (`A (`A (`A (`A (`A (`A (`A (`A (`A x)))))))))))) = x = x
let unwrap (`W x : _ w) = x
let ordered (w : ('a * 'a) w w w w w w w) =
  let x, y = unwrap (unwrap (unwrap (unwrap (unwrap (unwrap (unwrap w)))))) in
  compare x y

let () =
  Printf.printf "%d\n" (size (`Node (`Leaf 1., `Leaf 2., [])));
  Printf.printf "%b %b\n" (same (wrap ([ 1.5 ], [ 1.5 ]))) (same (wrap ("a" ^ "b", "ab")));
  Printf.printf "%d\n" (ordered (`W (`W (`W (`W (`W (`W (`W ([ -1. ], [ -2. ])))))))))
