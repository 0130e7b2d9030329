(* The longest Collatz chain: a small loop with a branch in it. *)
let steps start =
  let n = ref start and count = ref 0 in
  while !n <> 1 do
    n := if !n mod 2 = 0 then !n / 2 else (3 * !n) + 1;
    incr count
  done;
  !count

let () =
  let best = ref 1 and most = ref 0 in
  for n = 1 to 600 do
    let count = steps n in
    if count > !most then begin best := n; most := count end
  done;
  print_int !best; print_char ' '; print_int !most; print_newline ()
