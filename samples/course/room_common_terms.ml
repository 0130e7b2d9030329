(* Headroom for value numbering: the same sums and products, written out again and again. *)
let[@inline never] mix a b =
  let first = ((a + b) * (a - b)) + ((a + b) * (a + b)) in
  if a > b then first + ((a + b) * (a - b)) else first - ((b + a) * (b + a))

let () =
  let sum = ref 0 in
  for i = 1 to 5000 do sum := !sum + mix i (5000 - i) done;
  print_int !sum; print_newline ()
