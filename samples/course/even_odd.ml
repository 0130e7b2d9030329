(* Mutual recursion that needs tail calls, and a function with more arguments than there are registers. *)
let rec is_even n = n = 0 || is_odd (n - 1)
and is_odd n = n <> 0 && is_even (n - 1)

let rec left n a b c d e f g h i j k =
  if n = 0 then a + (2 * f) + (3 * k) else right (n - 1) b c d e f g h i j k (a + 1)

and right n a b c d e f g h i j k = if n = 0 then a - k else left (n - 1) k a b c d e f g h i (j + n)

let () =
  print_endline (if is_even 50_001 then "even" else "odd");
  print_int (left 4000 1 2 3 4 5 6 7 8 9 10 11); print_newline ()
