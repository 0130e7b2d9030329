(* Generic functions, and what inference makes of them. Try

     miser types --unstable samples/shapes.ml
     miser types samples/shapes.ml --call 'total(circle array)'
     miser audit samples/shapes.ml *)

type shape [@@abstract]
type circle = { radius : float } [@@isa shape]
type square = { side : float } [@@isa shape]
type tiles = { across : int; down : int } [@@isa shape]

(* Each method has its own result type. *)
method area (c : circle) = Float.pi *. c.radius *. c.radius
method area (s : square) = s.side *. s.side
method area (t : tiles) = t.across * t.down

(* Dispatch looks at every argument, and the most specific method wins. *)
method fits (inner : shape) (outer : shape) = Generic.less (area inner) (area outer)
method fits (inner : circle) (outer : square) = 2. *. inner.radius <= outer.side
method fits (inner : square) (outer : circle) = inner.side *. sqrt 2. <= 2. *. outer.radius

(* One definition, and an instance for each type of array. The int 0 makes [sum] a union, which needs no box. *)
let total shapes =
  let mutable sum = dyn 0 in
  for i = 0 to Array.length shapes - 1 do
    sum <- Generic.add sum (area shapes.(i))
  done;
  sum

(* Here every call is direct. *)
let[@zero_alloc] total_of_circles (circles : circle array) = Generic.mul 1. (total circles) :?> float

(* And here [area] is three tests of a descriptor, each with a direct call. *)
let[@zero_alloc] total_of_scene (scene : dyn array) = Generic.mul 1. (total scene) :?> float

method Generic.show (c : circle) = Printf.sprintf "circle %g" c.radius
method Generic.show (s : square) = Printf.sprintf "square %g" s.side
method Generic.show (t : tiles) = Printf.sprintf "%d by %d tiles" t.across t.down

(* type: total(circle array) = float or int *)
(* type: total(tiles array) = int *)
(* measured: total_of_circles nor=0 *)
(* measured: total_of_scene nor=0 *)
let () =
  let circles = Array.init 4 (fun i -> { radius = float_of_int i }) in
  let scene = [| dyn { radius = 1. }; dyn { side = 2.5 }; dyn { across = 2; down = 3 } |] in
  Printf.printf "circles %.2f, scene %.2f\n" (total_of_circles circles) (total_of_scene scene);
  Array.iter (fun shape -> Generic.print (shape, area shape, fits shape { side = 2.4 })) scene
