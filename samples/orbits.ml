(* Two planets round a star, by the leapfrog method. The physics is written with folds, closures and immutable
   vectors, and none of them reaches the heap: [step] is proved not to allocate. To see what the optimiser
   removed, compare

     miser audit samples/orbits.ml
     miser audit -O0 --zero-alloc-check=none samples/orbits.ml *)

type vector = { x : float; y : float }
type body = { name : string; mass : float; position : point; velocity : point }
and point = { mutable at_x : float; mutable at_y : float }

let get point = { x = point.at_x; y = point.at_y }
let minus a b = { x = a.x -. b.x; y = a.y -. b.y }
let length v = sqrt ((v.x *. v.x) +. (v.y *. v.y))

let move point ~by v =
  point.at_x <- point.at_x +. (by *. v.x);
  point.at_y <- point.at_y +. (by *. v.y)

let rec iter_pairs visit = function
  | [] -> ()
  | first :: rest ->
      List.iter (visit first) rest;
      iter_pairs visit rest

let[@zero_alloc strict] step ~dt bodies =
  let drift body = move body.position ~by:(dt /. 2.0) (get body.velocity) in
  let attract a b =
    let gap = minus (get b.position) (get a.position) in
    let distance = length gap in
    let pull = dt /. (distance *. distance *. distance) in
    move a.velocity ~by:(pull *. b.mass) gap;
    move b.velocity ~by:(-.pull *. a.mass) gap
  in
  List.iter drift bodies;
  iter_pairs attract bodies;
  List.iter drift bodies

let[@zero_alloc strict] energy bodies =
  let kinetic body = 0.5 *. body.mass *. (length (get body.velocity) ** 2.0) in
  let total = ref (List.fold_left (fun sum body -> sum +. kinetic body) 0.0 bodies) in
  let potential a b = -.a.mass *. b.mass /. length (minus (get a.position) (get b.position)) in
  iter_pairs (fun a b -> total := !total +. potential a b) bodies;
  !total

let () =
  let body name ~mass ~radius ~speed =
    { name; mass; position = { at_x = radius; at_y = 0.0 }; velocity = { at_x = 0.0; at_y = speed } }
  in
  let bodies =
    [ body "star" ~mass:1.0 ~radius:0.0 ~speed:(-0.0022); body "inner" ~mass:0.001 ~radius:1.0 ~speed:1.0;
      body "outer" ~mass:0.002 ~radius:2.5 ~speed:0.6 ]
  in
  Printf.printf "energy before: %.8f\n" (energy bodies);
  for _ = 1 to 100_000 do
    step ~dt:0.001 bodies
  done;
  Printf.printf "energy after:  %.8f\n" (energy bodies);
  bodies |> List.iter (fun { name; position; _ } -> Printf.printf "%-6s %8.4f %8.4f\n" name position.at_x position.at_y)
