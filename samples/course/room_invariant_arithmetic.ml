(* Headroom for code motion: most of the loop's arithmetic does not depend on i. *)
let[@inline never] total a b c count =
  let sum = ref 0 in
  for i = 1 to count do sum := !sum + (i lxor (((a * b) + (b * c) + (c * a)) * (a - c))) done;
  !sum

let () = let n = Sys.opaque_identity 3 in print_int (total n (n + 4) (n * 5) 10_000); print_newline ()
