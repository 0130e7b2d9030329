(* Headroom for instruction selection: scaled indices, constant offsets, and small multipliers. *)
let[@inline never] weigh (items : int array) =
  let sum = ref 0 in
  for i = 0 to Array.length items - 4 do
    sum := !sum + (3 * items.(i)) + (5 * items.(i + 1)) + (8 * items.(i + 2)) + items.(i + 3) + 7
  done;
  !sum

let () = print_int (weigh (Array.init 5000 (fun i -> i land 63))); print_newline ()
