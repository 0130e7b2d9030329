(* Simpson's rule: floats that pass through a closure. *)
let simpson f low high steps =
  let width = (high -. low) /. float steps and sum = ref (f low +. f high) in
  for i = 1 to steps - 1 do sum := !sum +. (float (2 + (2 * (i land 1))) *. f (low +. (float i *. width))) done;
  !sum *. width /. 3.

let show x = print_int (int_of_float (x *. 1e9)); print_newline ()
let () = show (simpson (fun x -> 4. /. (1. +. (x *. x))) 0. 1. 4000); show (simpson sqrt 1. 9. 4000)
