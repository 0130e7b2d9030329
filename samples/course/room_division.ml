(* Headroom for strength reduction: every divisor is a constant. *)
let rec digit_sum n = if n = 0 then 0 else (n mod 10) + digit_sum (n / 10)

let () =
  let sum = ref 0 in
  for n = 1 to 4000 do sum := !sum + digit_sum n + (n / 8) + (n mod 7) done;
  print_int !sum; print_newline ()
