(* Values that outlive a call must not stay in registers that the callee uses. *)
let rec weave depth a b c =
  if depth = 0 then a + b + c
  else
    let p = a * 3 and q = b + 5 and r = c lxor a in
    let inner = weave (depth - 1) q r p in
    (inner + (p * a) - (q * b) + (r * c)) land 0xfffff

let () = print_int (weave (Sys.opaque_identity 12) 1 2 3); print_newline ()
