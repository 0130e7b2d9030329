(* A type that occurs only in a payload is still known to comparison, through recursion, signatures and functors. *)
let twins = function `Pair (a, b) -> a = b | `Deep (`Deeper (`Deepest (a, b))) -> compare a b = 0 | `None -> false
let retag = function `A x -> `B [ x ] | `C -> `C
let rec map f = function `Nil -> `Nil | `Cons (x, rest) -> `Cons (f x, map f rest)
let rec mem x = function `Nil -> false | `Cons (y, rest) -> x = y || mem x rest

module Tree (X : sig type t end) : sig
  type 'a t = [ `Leaf | `Node of 'a t * (X.t * 'a) * 'a t ]
  val add : X.t -> 'a -> 'a t -> 'a t
  val values : 'a t -> int
end = struct
  type 'a t = [ `Leaf | `Node of 'a t * (X.t * 'a) * 'a t ]
  let rec add k v = function
    | `Leaf -> `Node (`Leaf, (k, v), `Leaf)
    | `Node (l, (own, w), r) -> if k < own then `Node (add k v l, (own, w), r) else `Node (l, (own, w), add k v r)
  let rec values = function `Leaf -> 0 | `Node (l, (_, v), r) -> values l + Hashtbl.hash v + values r
end
module Floats = Tree (Float)

exception Stop of [ `Early | `Late of int ] * int

let empty = `Some []
let weak = Fun.id (`Some [])
let rec ring = `Next (1.5, ring)
let number = function `Int 0 -> 0. | `Int n -> float n | `Float 0. -> -1. | `Float x -> x | `Text "" -> 2. | `Text _ -> 3.

let () =
  Printf.printf "%b %b %b\n" (twins (`Pair (0., -0.))) (twins (`Pair ("a" ^ "b", "ab")))
    (twins (`Deep (`Deeper (`Deepest ([ 0. ], [ -0. ])))));
  Printf.printf "%b %d\n" (retag (`A 0.) = `B [ -0. ]) (Hashtbl.hash (retag (`A "text")));
  let strings = map string_of_int (`Cons (1, `Cons (2, `Nil))) in
  Printf.printf "%b %b %d\n" (mem "2" strings) (strings = `Cons ("1", `Cons ("2", `Nil))) (Hashtbl.hash strings);
  let tree = Floats.(add (-1.) "x" (add (-2.) "y" `Leaf)) in
  Printf.printf "%d %d\n" (Floats.values tree) (Hashtbl.hash tree);
  Printf.printf "%b %b %d %d\n" (empty = `Some (List.tl [ 1. ])) (weak = `Some (List.tl [ "" ])) (compare weak (`Some [ 1. ]))
    (compare (`Some [ "" ]) empty);
  (match ring with `Next (_, `Next (x, _)) -> Printf.printf "%g %d\n" x (Hashtbl.hash ring));
  Printf.printf "%b %b %d\n" (Sys.opaque_identity `A == `A) (List.memq `C [ retag `C ]) (List.assq `B [ (`A, 1); (`B, 2) ]);
  List.iter (fun v -> Printf.printf "%g " (number v)) [ `Int 0; `Int 4; `Float 0.; `Float 0.5; `Text ""; `Text "t" ];
  print_endline (Printexc.to_string (Stop (`Early, 1)) |> String.split_on_char '(' |> List.tl |> String.concat "")
