(* Headroom for scalar replacement: each pair is taken apart as soon as it is built. *)
let add (a, b) (c, d) = (a + c, b + d)
let turn (x, y) = (-y, x)

let[@inline never] walk steps =
  let position = ref (0, 0) and heading = ref (1, 0) in
  for i = 1 to steps do
    position := add !position !heading;
    if i * i mod 7 = 1 then heading := turn !heading
  done;
  (1000 * fst !position) + snd !position

let () = print_int (walk (Sys.opaque_identity 5003)); print_newline ()
