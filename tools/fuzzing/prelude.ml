(* What every generated program may use. *)
type point = { x : int; y : float; tag : string }
type cell = { id : int; mutable count : int; mutable weight : float }
type vector = { mutable dx : float; dy : float }
type tree = Leaf | Nil | One of int | Two of tree * tree | Named of { label : string; below : tree }
type 'a box = Empty | Full of 'a | Both of 'a * float
type 'a wrap = Wrap of 'a [@@unboxed]
type 'a knot = { here : 'a; ask : int -> 'a; next : 'a knot }
(* More constructors than fit in a pointer's low bits. *)
type wide = W | W0 of int | W1 of int | W2 of int | W3 of int | W4 of int | W5 of int | W6 of int | W7 of int
  | W8 of int | W9 of int | W10 of int | W11 of int | W12 of int | W13 of int | W14 of int | W15 of int | W16 of int
exception Stop
exception Found of int
exception Pair of float * string
let note n = print_string (string_of_int n ^ ".")
let show_float x = if x <> x then "nan" else Printf.sprintf "%.17g" x
let[@inline never] show_items f l = "[" ^ String.concat ";" (List.map f l) ^ "]"
let rec show_tree = function
  | Leaf -> "L" | Nil -> "N" | One n -> string_of_int n
  | Two (a, b) -> "(" ^ show_tree a ^ "," ^ show_tree b ^ ")" | Named n -> n.label ^ show_tree n.below
let show_wide w = match w with
  | W -> "W" | W0 n | W1 n | W16 n -> string_of_int (n + Hashtbl.hash w) | _ -> string_of_int (Hashtbl.hash w)
let show_point p = string_of_int p.x ^ show_float p.y ^ p.tag
let show_cell c = string_of_int (c.id + c.count) ^ show_float c.weight
let show_vector v = show_float v.dx ^ show_float v.dy
let show_box f = function Empty -> "E" | Full x -> f x | Both (x, y) -> f x ^ show_float y
let rec walk f = function
  | Leaf | Nil -> () | One n -> f n | Two (a, b) -> walk f a; walk f b | Named n -> walk f n.below
let rec first n = function x :: rest when n > 0 -> x :: first (n - 1) rest | _ -> []
let rec prune depth = function
  | Two (a, b) -> if depth = 0 then Nil else Two (prune (depth - 1) a, prune (depth - 1) b)
  | Named n -> if depth = 0 then Leaf else Named { n with below = prune (depth - 1) n.below }
  | other -> other
let clip s = if String.length s > 8 then String.sub s 0 8 else s
(* ocamlopt leaves such a `ref` on the heap, and so reads it in order. *)
let fresh x = ref x
external magic : 'a -> 'b = "%identity"
(* Under collector stress, this reuses any small block that was freed by mistake. *)
let[@inline never] churn () = for n = 1 to 100 do ignore (Sys.opaque_identity ([ n ], [| 0.5; 0.; 0. |], "x" ^ "y")) done
let twice f x = f (f x)
let compose f g x = f (g x)
type ('a, 'b) trip = { forth : 'a -> 'b; back : 'b -> 'a }
let rec travel trip n x = if n = 0 then x else trip.back (trip.forth (travel trip (n - 1) x))
let[@inline never] apply f x = f x
let[@inline never] same a b = a = b
let larger a b = if compare [ a ] [ b ] > 0 then a else b
let rec deepen : 'a. int -> 'a -> 'a -> int =
  fun n a b -> if n = 0 then compare a b else deepen (n - 1) (a, n) (b, n)
let tally keys =
  let table = Hashtbl.create 1 in
  List.iteri (fun place key -> Hashtbl.replace table key place) keys;
  Hashtbl.fold (fun _ place sum -> (3 * sum) + place) table 1
let scaled ?(by = 3) ~from x = (x - from) * by
let ( let* ) = Option.bind
module Counter (Step : sig val step : int end) = struct
  let total = ref 0
  let next x = total := !total + Step.step; !total lxor x
end
module type STEP = sig val step : int end
module Single = struct let step = 1 end
module Double = struct let other = 1 let step = 2 end
module Ints = Map.Make (Int)
let[@inline never] attempt f =
  print_endline (try f () with Found n -> string_of_int n | Stop -> "stop" | Pair (x, s) -> show_float x ^ s
    | Division_by_zero -> "zero" | Not_found -> "none" | Invalid_argument s | Failure s -> s
    | Match_failure _ -> "match" | Assert_failure _ -> "assert" | _ -> "local")
