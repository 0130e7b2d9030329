(* Shortest paths in a maze, with a queue in an array. *)
let side = 40
let is_wall cell = cell mod 7 = 3 && cell mod 5 <> 0

let distances start =
  let distance = Array.make (side * side) (-1) and queue = Array.make (side * side) start in
  let first = ref 0 and last = ref 1 in
  distance.(start) <- 0;
  while !first < !last do
    let cell = queue.(!first) in
    let visit next =
      if distance.(next) < 0 && not (is_wall next) then begin
        distance.(next) <- distance.(cell) + 1;
        queue.(!last) <- next;
        incr last
      end
    in
    if cell mod side > 0 then visit (cell - 1);
    if cell mod side < side - 1 then visit (cell + 1);
    if cell >= side then visit (cell - side);
    if cell < side * (side - 1) then visit (cell + side);
    incr first
  done;
  distance

let () = print_int (Array.fold_left ( + ) 0 (distances 0)); print_newline ()
