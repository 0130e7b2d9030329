(* Headroom for code motion: the loop reads the same fields on every turn, and stores nothing. *)
type line = { mutable slope : int; mutable offset : int; mutable mask : int }

let[@inline never] total line =
  let sum = ref 0 and x = ref 10_000 in
  while (sum := !sum + (((line.slope * !x) + line.offset) land line.mask); !x > 0) do decr x done;
  !sum

let () = print_int (total (Sys.opaque_identity { slope = 3; offset = 11; mask = 1023 })); print_newline ()
