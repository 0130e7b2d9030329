let order = lazy (print_string "once "; compare)
let of_ints : (int -> int -> int) Lazy.t = order

let () =
  Printf.printf "%b " (Lazy.is_val order);
  Printf.printf "%d " (Lazy.force order "b" "a");
  Printf.printf "%b %b " (Lazy.is_val order) (Lazy.is_val of_ints);
  Printf.printf "%d\n" (Lazy.force of_ints 1 2)
