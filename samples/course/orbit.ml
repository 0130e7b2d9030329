(* A planet goes round a star: mutable fields of floats, and a square root. *)
type body = { mutable x : float; mutable y : float; mutable vx : float; mutable vy : float }

let advance body dt =
  let squared = (body.x *. body.x) +. (body.y *. body.y) in
  let pull = dt /. (squared *. sqrt squared) in
  body.vx <- body.vx -. (body.x *. pull);
  body.vy <- body.vy -. (body.y *. pull);
  body.x <- body.x +. (body.vx *. dt);
  body.y <- body.y +. (body.vy *. dt)

let () =
  let planet = { x = 1.; y = 0.; vx = 0.; vy = 1.1 } in
  for _ = 1 to 6000 do advance planet 0.002 done;
  print_int (int_of_float (planet.x *. 1e6)); print_char ' '; print_int (int_of_float (planet.y *. 1e6));
  print_newline ()
