(* Fermat's test, by repeated squaring, finds the numbers that fool it. *)
let rec power base exponent modulus =
  if exponent = 0 then 1
  else
    let half = power (base * base mod modulus) (exponent / 2) modulus in
    if exponent land 1 = 1 then half * base mod modulus else half

let rec has_factor n d = d * d <= n && (n mod d = 0 || has_factor n (d + 1))
let () =
  for n = 3 to 2000 do if power 2 (n - 1) n = 1 && has_factor n 2 then begin print_int n;
  print_newline () end done
