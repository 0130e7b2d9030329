(* The last iteration reads one past the end. *)
let[@inline never] sum_next items =
  let total = ref 0 in
  for i = 0 to Array.length items - 1 do
    total := !total + items.(i + 1)
  done;
  !total

let () = try print_int (sum_next (Array.make 2 7)) with Invalid_argument message -> print_string message
