(* Three ways to count bits, which must agree. *)
let rec by_shifting n = if n = 0 then 0 else (n land 1) + by_shifting (n lsr 1)
let rec by_clearing n = if n = 0 then 0 else 1 + by_clearing (n land (n - 1))

let in_parallel n =
  let n = n - ((n lsr 1) land 0x55555555) in
  let n = (n land 0x33333333) + ((n lsr 2) land 0x33333333) in
  (((n + (n lsr 4)) land 0x0f0f0f0f * 0x01010101) lsr 24) land 0xff

let total count =
  let sum = ref 0 in
  for i = 1 to 1000 do sum := !sum + count (i * 2654435761 land 0xffffffff) done;
  print_int !sum; print_newline ()

let () = total by_shifting; total by_clearing; total in_parallel
