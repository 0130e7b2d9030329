module M = struct type t = int type u = string module type S = sig end end

let opened : M.(t * u list) * M.[ `A of t ] * M.(module S) option = ((1, [ "u" ]), `A 2, None)
let \#let ~\#in ?(\#if = 1) () = \#in + \#if

type r = { \#type : int; tag : [ `A | `B ] }

let widen (tag : [ `A ]) \#type = { \#type; tag :> [ `A | `B ] }
let unreached a = a.{0} <- a.{1} +. 1.
let also_unreached a b = a.{0, 1, 2} + b.{0, 1, 2, 3} + Obj.Extension_constructor.(id (of_val Exit))

module Bigarray = struct
  module Array1 = Array
  module Array2 = struct let get a i j = a.(i).(j) let set a i j x = a.(i).(j) <- x end
  module Genarray = struct let get base indexes = Array.fold_left ( + ) base indexes end
end

let () =
  let (n, _), _, _ = opened and grid = [| [| 1; 2 |] |] and base = 10 in
  grid.{0, 1} <- \#let ~\#in:n ?\#if:None () + (widen `A 5).\#type;
  Printf.printf "%d %d %d\n" grid.{0, 1} grid.{0}.{0} base.{1, 2, 3, 4}
