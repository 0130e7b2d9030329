(* The digits of 200!, in base 10,000: a carry that goes round the loop. *)
let multiply digits length factor =
  let carry = ref 0 and i = ref 0 in
  while !i < length || !carry > 0 do
    let product = (digits.(!i) * factor) + !carry in
    digits.(!i) <- product mod 10_000;
    carry := product / 10_000;
    incr i
  done;
  !i

let () =
  let digits = Array.make 200 0 and length = ref 1 in
  digits.(0) <- 1;
  for factor = 2 to 200 do length := multiply digits !length factor done;
  print_int !length; print_char ' '; print_int digits.(!length - 2); print_newline ()
