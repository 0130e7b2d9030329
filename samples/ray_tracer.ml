(* Mirrored spheres on a chessboard. It draws in characters, or, given a file name, writes a PPM image:

     miser run samples/ray_tracer.ml -- spheres.ppm

   The vectors are ordinary immutable records. The optimiser keeps them in registers, and the promise on
   [nearest] proves it of the innermost loop. *)

type vector = { x : float; y : float; z : float }

let ( +| ) a b = { x = a.x +. b.x; y = a.y +. b.y; z = a.z +. b.z }
let ( -| ) a b = { x = a.x -. b.x; y = a.y -. b.y; z = a.z -. b.z }
let ( *| ) k v = { x = k *. v.x; y = k *. v.y; z = k *. v.z }
let dot a b = (a.x *. b.x) +. (a.y *. b.y) +. (a.z *. b.z)
let unit v = (1.0 /. sqrt (dot v v)) *| v
let mix share a b = ((1.0 -. share) *| a) +| (share *| b)
let rgb x y z = { x; y; z }

type shape = Sphere of { centre : vector; radius : float } | Floor
type thing = { shape : shape; colour : vector -> vector; shine : float }

let ball x z radius colour shine =
  { shape = Sphere { centre = { x; y = radius; z }; radius }; colour = Fun.const colour; shine }

let chessboard point =
  if truncate (floor point.x +. floor point.z) land 1 = 0 then rgb 0.9 0.9 0.85 else rgb 0.15 0.15 0.2

let scene =
  [| { shape = Floor; colour = chessboard; shine = 0.15 };
     ball 0.0 5.0 1.0 (rgb 0.9 0.15 0.1) 0.3;
     ball (-2.0) 5.8 0.8 (rgb 0.6 0.6 0.7) 0.7;
     ball 1.5 3.9 0.5 (rgb 0.1 0.35 0.9) 0.2 |]

let sun = unit { x = -0.6; y = 1.0; z = -0.7 }

(* How far the ray travels before it meets the shape. *)
let distance origin direction shape =
  let ahead t = if t > 1e-6 then t else infinity in
  match shape with
  | Floor -> ahead (-.origin.y /. direction.y)
  | Sphere { centre; radius } ->
      let offset = centre -| origin in
      let along = dot offset direction in
      let depth = (along *. along) -. dot offset offset +. (radius *. radius) in
      if depth < 0.0 then infinity else ahead (along -. sqrt depth)

(* The index of the first thing that the ray meets, or -1. *)
let[@zero_alloc strict] nearest origin direction =
  let best = ref (-1) and shortest = ref infinity in
  scene
  |> Array.iteri (fun index thing ->
         let length = distance origin direction thing.shape in
         if length < !shortest then begin
           best := index;
           shortest := length
         end);
  !best

let rec trace bounces origin direction =
  match nearest origin direction with
  | -1 -> mix (Float.abs direction.y) (rgb 0.9 0.95 1.0) (rgb 0.2 0.4 0.9)
  | index ->
      let { shape; colour; shine } = scene.(index) in
      let point = origin +| (distance origin direction shape *| direction) in
      let normal = match shape with Floor -> { x = 0.0; y = 1.0; z = 0.0 } | Sphere s -> unit (point -| s.centre) in
      let light = if nearest point sun < 0 then Float.max 0.0 (dot normal sun) else 0.0 in
      let matt = (0.2 +. (0.8 *. light)) *| colour point in
      if bounces = 0 then matt
      else mix shine matt (trace (bounces - 1) point (direction -| (2.0 *. dot direction normal *| normal)))

(* The mean of four rays through a pixel. The picture is twice as wide as it is high. *)
let pixel ~width ~height column row =
  let ray (right, down) =
    let x = ((float column +. right) /. float width) -. 0.5 and y = 0.5 -. ((float row +. down) /. float height) in
    trace 4 { x = 0.0; y = 1.6; z = 0.0 } (unit { x = 1.2 *. x; y = (0.6 *. y) -. 0.15; z = 1.0 })
  in
  [ (0.25, 0.25); (0.75, 0.25); (0.25, 0.75); (0.75, 0.75) ]
  |> List.fold_left (fun sum corner -> sum +| (0.25 *| ray corner)) (rgb 0.0 0.0 0.0)

let write_image path ~width ~height =
  let file = open_out_bin path in
  Printf.fprintf file "P6\n%d %d\n255\n" width height;
  for row = 0 to height - 1 do
    for column = 0 to width - 1 do
      let { x; y; z } = pixel ~width ~height column row in
      List.iter (fun level -> output_byte file (truncate (255.0 *. sqrt level))) [ x; y; z ]
    done
  done;
  close_out file

let draw ~width ~height =
  let inks = "@%#*+=-:.." in
  let ink colour = inks.[min 9 (truncate (10.0 *. dot colour (rgb 0.3 0.6 0.1)))] in
  for row = 0 to height - 1 do
    print_endline (String.init width (fun column -> ink (pixel ~width ~height column row)))
  done

let () =
  match Sys.argv with
  | [| _; path |] -> write_image path ~width:800 ~height:400
  | _ -> draw ~width:96 ~height:24
