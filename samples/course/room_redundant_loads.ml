(* Headroom for load forwarding: each field is read just after it was written. *)
type counter = { mutable low : int; mutable high : int }

let[@inline never] tick counter step =
  counter.low <- counter.low + step;
  counter.high <- counter.high + (counter.low lsr 8);
  counter.low <- counter.low land 255;
  counter.low + counter.high

let () =
  let counter = { low = 0; high = 0 } and sum = ref 0 in
  for i = 1 to 5000 do sum := !sum + tick counter i done;
  print_int !sum; print_newline ()
