(* Recursive modules that are polymorphic, nested, inside functors, only types, or not safe to run late. *)
module rec Even : sig val test : int -> bool val mem : 'a -> 'a list -> bool end = struct
  let () = print_endline "even"
  let test n = n = 0 || Odd.test (n - 1)
  let mem x = function [] -> false | y :: l -> x = y || Odd.mem x l
end
and Odd : sig val test : int -> bool val mem : 'a -> 'a list -> bool end = struct
  let () = print_endline "odd"
  let test n = n <> 0 && Even.test (n - 1)
  let mem x = function [] -> false | _ :: l -> Even.mem x l
end
and Last : sig val n : int exception E of int end = struct let () = print_endline "last" let n = First.n + 1 exception E of int end
and First : sig val n : int end = struct let () = print_endline "first" let n = 1 end
let () = Printf.printf "%b %b %b %d\n" (Even.test 3_000_000) (Even.mem 0. [ 1.; 2.; -0. ]) (Odd.mem "a" [ "a" ]) Last.n

module rec Types : sig type t = Leaf of float | Node of Types.pair and pair = { left : t; right : Other.t } end = Types
and Other : sig type t = [ `None | `Some of Types.t ] end = Other
let () = Printf.printf "%d\n" (Hashtbl.hash (Types.Node { left = Leaf 1.; right = `Some (Leaf 2.) }))

module type ORDERED = sig type t val leq : t -> t -> bool end
module type HEAP = sig
  module Elem : ORDERED
  type heap
  val empty : heap
  val insert : Elem.t -> heap -> heap
  val pop : heap -> (Elem.t * heap) option
end
module Sorted (E : ORDERED) : HEAP with module Elem = E = struct
  module Elem = E
  type heap = E.t list
  let empty = []
  let rec insert x = function y :: l when not (E.leq x y) -> y :: insert x l | l -> x :: l
  let pop = function [] -> None | x :: l -> Some (x, l)
end
module Bootstrap (Make : functor (E : ORDERED) -> HEAP with module Elem = E) (Element : ORDERED) = struct
  module rec Root : sig type t = E | H of Element.t * Prim.heap val leq : t -> t -> bool end = struct
    type t = E | H of Element.t * Prim.heap
    let leq a b = match a, b with H (x, _), H (y, _) -> Element.leq x y | _ -> false
  end
  and Prim : (HEAP with type Elem.t = Root.t) = Make (Root)
  let merge a b =
    match a, b with
    | Root.E, h | h, Root.E -> h
    | H (x, p), H (y, q) -> if Element.leq x y then H (x, Prim.insert b p) else H (y, Prim.insert a q)
  let insert x h = merge (H (x, Prim.empty)) h
  let rec drain = function
    | Root.E -> []
    | H (x, p) ->
      let rec all h p = match Prim.pop p with None -> h | Some (g, p) -> all (merge h g) p in
      x :: drain (all E p)
end
module Floats = Bootstrap (Sorted) (struct type t = float let leq = ( <= ) end)
let sort (type a) (l : a list) =
  let module H = Bootstrap (Sorted) (struct type t = a let leq = ( <= ) end) in
  H.drain (List.fold_right H.insert l H.Root.E)
let () =
  List.iter (Printf.printf "%g ") (Floats.drain (List.fold_right Floats.insert [ 3.; -1.; 2. ] Floats.Root.E));
  print_endline (String.concat " " (sort [ "c"; "a"; "b" ]))

module type TREES = sig
  module rec Tree : sig type t val make : Forest.t -> t val size : t -> int module Sub : sig val depth : t -> int end end
  and Forest : sig type t val of_list : Tree.t list -> t val size : t -> int val depth : t -> int end
end
module Trees : TREES = struct
  module rec Tree : sig type t val make : Forest.t -> t val size : t -> int module Sub : sig val depth : t -> int end end = struct
    type t = Node of Forest.t
    let make f = Node f
    let size (Node f) = 1 + Forest.size f
    module Sub = struct let depth (Node f as t) = 1 + Forest.depth f + 0 * Tree.size t end
  end
  and Forest : sig type t val of_list : Tree.t list -> t val size : t -> int val depth : t -> int end = struct
    type t = Tree.t list
    let of_list l = l
    let size = List.fold_left (fun n t -> n + Tree.size t) 0
    let depth l = List.fold_left max 0 (List.map Tree.Sub.depth l)
  end
end
let measure (module T : TREES) =
  let leaf = T.Tree.make (T.Forest.of_list []) in
  let tree = T.Tree.make (T.Forest.of_list [ leaf; leaf ]) in
  Printf.printf "%d %d %d\n" (T.Tree.size tree) (T.Tree.Sub.depth tree) (Hashtbl.hash tree)
let () = measure (module Trees)

module rec Key : sig type t = K of Map.Make(String).key | M of int Keys.t val compare : t -> t -> int end = struct
  type t = K of string | M of int Keys.t
  let compare = Stdlib.compare
end
and Keys : (Map.S with type key = Key.t) = Map.Make (Key)
let () = Printf.printf "%d\n" (Keys.cardinal (Keys.add (M (Keys.singleton (K "a") 1)) 2 (Keys.singleton (K "a") 1)))
