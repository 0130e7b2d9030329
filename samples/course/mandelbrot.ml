(* The Mandelbrot set, as text: floats that stay in registers. *)
let escapes cx cy =
  let rec turn x y count =
    if count = 40 || (x *. x) +. (y *. y) > 4. then count
    else turn ((x *. x) -. (y *. y) +. cx) ((2. *. x *. y) +. cy) (count + 1)
  in
  turn 0. 0. 0

let () =
  for row = -7 to 7 do
    for column = -36 to 11 do print_char ".:-=+*#".[escapes (float column /. 18.) (float row /. 6.) * 6 / 40] done;
    print_newline ()
  done
