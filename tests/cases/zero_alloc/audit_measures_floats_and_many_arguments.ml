(* A wrapper passes on arguments that do not fit in registers, and a float result. *)
(* measured: blend nor=0 *)
let[@zero_alloc strict] rec blend n a b c d e f g h i j k l m o p q (x : float) (y : float) =
  if n = 0 then float (a + b + c + d + e + f + g + h + i + j + k + l + m + o + p + (100 * q)) +. x -. y
  else blend (n - 1) b c d e f g h i j k l m o p q a y x

let () = print_float (blend (Sys.opaque_identity 3) 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 0.5 0.25)
