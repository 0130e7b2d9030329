(* Existential types as they were written before GADTs: a recursive module that declares a module type. *)
module Eq : sig
  type ('a, 'b) t
  val apply : ('a, 'b) t -> 'a -> 'b
  val refl : ('a, 'a) t
  val sym : ('a, 'b) t -> ('b, 'a) t
end = struct
  type ('a, 'b) t = ('a -> 'b) * ('b -> 'a)
  let refl = (Fun.id, Fun.id)
  let apply (f, _) x = f x
  let sym (f, g) = (g, f)
end

module rec Ty : sig
  module type PAIR = sig
    type t and a and b
    val eq : (t, a * b) Eq.t
    val a : a Ty.t
    val b : b Ty.t
  end
  type 'a t = Int of ('a, int) Eq.t | Float of ('a, float) Eq.t | Pair of (module PAIR with type t = 'a)
end = Ty

module rec Twin : sig
  module type NODE = sig type u val item : u val next : Twin.t option end
  type t = Node of (module NODE)
end = struct
  module type NODE = sig type u val item : u val next : Twin.t option end
  type t = Node of (module NODE)
end

let pair (type x y) a b =
  Ty.Pair (module struct type t = x * y type a = x type b = y let eq = Eq.refl let a = a let b = b end)

module rec Print : sig val show : 'a Ty.t -> 'a -> string end = struct
  let show (type s) (t : s Ty.t) x =
    match t with
    | Int eq -> string_of_int (Eq.apply eq x)
    | Float eq -> string_of_float (Eq.apply eq x)
    | Pair (module P) ->
      let a, b = Eq.apply P.eq x in
      Printf.sprintf "(%s,%s)%d" (Print.show P.a a) (Print.show P.b b) (Hashtbl.hash b)
end
let int = Ty.Int Eq.refl and float = Ty.Float Eq.refl
let () = print_endline (Print.show (pair int (pair float int)) (1, (2.5, 3)))

let rec hashes (Twin.Node (module N)) = Hashtbl.hash N.item + Option.fold ~none:0 ~some:hashes N.next
let node (type a) (item : a) next = Twin.Node (module struct type u = a let item = item let next = next end)
let () = Printf.printf "%d\n" (hashes (node "a" (Some (node [ 1. ] None))))

module type MAP = sig
  type key
  type data
  type map
  module Map : Map.S with type key = key
  val wrap : data Map.t -> map
  val unwrap : map -> data Map.t
end
type ('k, 'd, 'm) map = (module MAP with type key = 'k and type data = 'd and type map = 'm)
let add (type k d m) ((module M) : (k, d, m) map) k d m = M.wrap (M.Map.add k d (M.unwrap m))
module Strings = struct
  type key = string
  type data = float
  module Map = Map.Make (String)
  type map = data Map.t
  let wrap m = m
  let unwrap m = m
end
let strings = (module Strings : MAP with type key = _ and type data = _ and type map = _)
let () = Strings.Map.iter (Printf.printf "%s %g\n") (add strings "a" 1. (add strings "b" 2. Strings.Map.empty))

let devices : (string, (module Set.OrderedType)) Hashtbl.t = Hashtbl.create 3
module Register (O : Set.OrderedType) = struct let () = Hashtbl.add devices "x" (module O) end
module _ = Register (Float)
let () = Printf.printf "%b %b\n" (Hashtbl.find_opt devices "y" = None) (List.memq (Hashtbl.find devices "x") [ Hashtbl.find devices "x" ])

type (_, _) eq = Refl : ('a, 'a) eq
module type FAMILY = sig type 'a t val make : 'a -> 'a t val get : 'a t -> 'a end
module Lift (F : FAMILY) = struct let lift : type a b. (a, b) eq -> (a F.t, b F.t) eq = fun Refl -> Refl end
let through (module F : FAMILY) x =
  let module Twice = struct type 'a t = 'a F.t F.t let make x = F.make (F.make x) let get x = F.get (F.get x) end in
  let module L = Lift (Twice) in
  let (module G : FAMILY) = (module Twice) in
  let Refl = L.lift (Refl : (int, int) eq) in
  (Hashtbl.hash (G.make x), G.make x = G.make x, G.get (G.make x))
let () =
  let h, same, x = through (module struct type 'a t = string * 'a let make x = ("k", x) let get = snd end) 0.5 in
  Printf.printf "%d %b %g\n" h same x

module type COUNTER = sig type t = private int val next : unit -> t type event = .. type event += Tick of t val name : event -> string end
let counter start =
  (module struct
    type t = int
    let n = ref start
    let next () = incr n; !n
    type event = ..
    type event += Tick of t
    let name = function Tick n -> string_of_int n | _ -> "?"
  end : COUNTER)
let () =
  let module C = (val counter 4) in
  let module D = struct include C type event += Tock end in
  print_endline (C.name (D.Tick (D.next ())) ^ C.name D.Tock ^ string_of_int (C.next () :> int))
