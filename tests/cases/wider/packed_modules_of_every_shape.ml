(* Submodules, functors, datatypes and parameterised types inside packed modules, at the top level and below it. *)
module type SHOW = sig type t val x : t val show : t -> string end
let int = (module struct type t = int let x = 1 let show = string_of_int end : SHOW)
let pair (module A : SHOW) (module B : SHOW) =
  (module struct type t = A.t * B.t let x = (A.x, B.x) let show (a, b) = A.show a ^ "," ^ B.show b end : SHOW)
let of_value (type a) (x : a) show = (module struct type t = a let x = x let show = show end : SHOW with type t = a)

module Top = (val pair int (of_value 2.5 string_of_float :> (module SHOW)))
exception Holds of Top.t
module Table = Hashtbl.Make (struct type t = Top.t let equal = ( = ) let hash = Hashtbl.hash end)
type wrapped = { inner : Top.t list }
let hash_of x = Hashtbl.hash { inner = [ x ] }
let () =
  let table = Table.create 1 in
  Table.replace table Top.x 1; Table.replace table Top.x 2;
  Printf.printf "%s %d %d %b\n" (Top.show Top.x) (Table.length table) (hash_of Top.x) (Holds Top.x = Holds Top.x)

module type BOX = sig
  type 'a t
  type colour = Red | Mixed of float * colour
  val empty : 'a t
  val put : 'a -> 'a t -> 'a t
  external same : 'a -> 'a = "%identity"
  module Inner : sig type u val u : u exception Stop of u end
  module Twice (S : SHOW) : SHOW
  module Fresh () : sig val next : unit -> int end
end
module Lists = struct
  type 'a t = ('a * float) list
  type colour = Red | Mixed of float * colour
  let empty = []
  let put x l = if List.mem_assoc x l then l else (x, 0.5) :: l
  external same : 'a -> 'a = "%identity"
  module Inner = struct type u = string let u = "u" exception Stop of u end
  module Twice (S : SHOW) = struct type t = S.t list let x = [ S.x; S.x ] let show l = String.concat "+" (List.map S.show l) ^ string_of_int (Hashtbl.hash l) end
  module Fresh () = struct let n = ref 0 let next () = incr n; !n end
end
let use (module B : BOX) =
  let box = B.put "a" (B.put "b" (B.put (String.make 1 'b') B.empty)) in
  Printf.printf "%d %b %d\n" (Hashtbl.hash box) (B.put 0. B.empty = B.put (-0.) B.empty) (Hashtbl.hash (B.Mixed (B.same 1., Red)));
  let module T = B.Twice (Top) in
  let module U = B.Twice (T) in
  let module F = B.Fresh () in
  let module G = B.Fresh () in
  ignore (F.next ());
  Printf.printf "%s %d %d %d\n" (U.show U.x) (Hashtbl.hash U.x) (F.next ()) (G.next ());
  print_endline (Printexc.to_string (B.Inner.Stop B.Inner.u))
let repack (module B : BOX) = (module B : BOX)
let () = use (module Lists); use (repack (repack (module Lists)))

module type MAKE = functor (S : SHOW) -> SHOW
let apply (module F : MAKE) (module S : SHOW) = let module R = F (S) in R.show R.x
let () = print_endline (apply (module Lists.Twice) int)

module type ALIAS = SHOW
module Outer (X : sig type t val t : t end) = struct
  module type S = sig val get : X.t end
  let packed = (module struct let get = X.t end : S)
  let get (module M : S) = M.get
end
module O = Outer (struct type t = float let t = 4.5 end)
let () =
  let (module A : ALIAS) = int and (module B) = pair int int in
  Printf.printf "%s %s %g\n" (A.show A.x) (B.show B.x) (O.get O.packed +. O.get (module struct let get = 1. end));
  List.iter (function
      | Some (module M : SHOW), n when M.x = M.x && n > 0 -> print_endline (M.show M.x)
      | Some (module _), _ | None, _ -> print_endline "other")
    [ (Some int, 1); (Some (of_value nan string_of_float :> (module SHOW)), 1); (None, 0) ]

let sort (type a) (module S : Set.S with type elt = a) l = S.elements (S.of_list l)
let make_set (type a) compare = (module Set.Make (struct type t = a let compare = compare end) : Set.S with type elt = a)
let () = List.iter (Printf.printf "%g ") (sort (make_set (fun a b -> compare b a)) [ 1.; 3.; 2.; 3. ]); print_newline ()
let count (module M : Map.S with type key = string) = M.cardinal (M.add "a" 1. (M.singleton "b" 2.)), Hashtbl.hash (M.singleton "k" [ 1. ])
let () = let a, b = count (module Map.Make (String)) in Printf.printf "%d %d\n" a b

module Choose (C : sig val flag : bool end) () = struct
  include (val if C.flag then int else pair int int)
  let text = show x ^ string_of_int (Hashtbl.hash x)
end
module C1 = Choose (struct let flag = true end) ()
module C2 = Choose (struct let flag = false end) ()
module type EMPTY = sig end
let rec forever = (module struct type t = unit let x = () let show () = let (module M : SHOW) = forever in "again" end : SHOW)
let () = let module M = (val forever) in let (module E : EMPTY) = (module struct end) in print_endline (C1.text ^ " " ^ C2.text ^ M.show M.x)
