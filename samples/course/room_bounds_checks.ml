(* Headroom for range analysis: no index here can be out of bounds. *)
let[@inline never] smooth (items : int array) =
  for i = 1 to Array.length items - 2 do items.(i) <- (items.(i - 1) + items.(i) + items.(i + 1)) asr 1 land 1023 done

let () =
  let items = Array.init 500 (fun i -> i * i land 1023) in
  for _ = 1 to 16 do smooth items done;
  print_int (Array.fold_left ( + ) 0 items); print_newline ()
