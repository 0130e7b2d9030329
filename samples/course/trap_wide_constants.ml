(* Constants on both sides of what fits an instruction's 32 signed bits, and sums that wrap. *)
let[@inline never] near n = n + 0x3fffffff
let[@inline never] far n = n + 0x40000000
let[@inline never] mask n = n land 0x7fffffff
let[@inline never] grows n = n + 1 > n
let show n = print_int n; print_newline ()

let () =
  let n = Sys.opaque_identity (-3) in
  show (near n); show (far n); show (mask n);
  print_endline (if grows (Sys.opaque_identity max_int) then "grows" else "wraps")
