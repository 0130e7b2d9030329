(* Euclid's algorithm counts the coprime pairs: division by a variable, which wants two fixed registers. *)
let rec gcd a b = if b = 0 then a else gcd b (a mod b)

let () =
  let coprime = ref 0 in
  for a = 1 to 90 do for b = 1 to 90 do if gcd a b = 1 then incr coprime done done;
  print_int !coprime; print_newline ()
