(* Laws of the reals that floats break: x = x, x * 0 = 0, and that sums associate. *)
let[@inline never] is_itself (x : float) = x = x
let[@inline never] is_not_less (x : float) y = not (x < y)
let[@inline never] is_at_least (x : float) y = x >= y
let[@inline never] vanishes x = x *. 0. = 0.
let[@inline never] associates a b c = a +. b +. c = a +. (b +. c)
let show answer = print_endline (if answer then "yes" else "no")

let () =
  let nan, infinity, big = Sys.opaque_identity (nan, infinity, 1e17) in
  show (is_itself nan); show (is_not_less nan 1.); show (is_at_least nan 1.); show (vanishes infinity);
  show (associates big (-.big) 1.)
