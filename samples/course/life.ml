(* Conway's Life on a torus: eight neighbours, each with its own address. *)
let side = 16

let step world =
  Array.init (side * side) (fun cell ->
      let at dx dy = world.(((cell / side) + dy + side) mod side * side + ((cell + dx + side) mod side)) in
      let near = at (-1) (-1) + at 0 (-1) + at 1 (-1) + at (-1) 0 + at 1 0 + at (-1) 1 + at 0 1 + at 1 1 in
      if near = 3 || (near = 2 && world.(cell) = 1) then 1 else 0)

let () =
  let world = ref (Array.init (side * side) (fun cell -> if cell * cell * cell mod 251 < 90 then 1 else 0)) in
  for _ = 1 to 8 do world := step !world; print_int (Array.fold_left ( + ) 0 !world); print_newline () done
