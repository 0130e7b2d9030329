(* Headroom for code motion: one product can leave the inner loop, and another can leave both. *)
let[@inline never] total scale bias size =
  let sum = ref 0 in
  for row = 1 to size do
    for column = 1 to size do
      sum := !sum + (column lxor ((row * row * scale) + row)) + (column land ((scale * bias * bias) - scale))
    done
  done;
  !sum

let () = let n = Sys.opaque_identity 7 in print_int (total n (n + 4) (n * 14)); print_newline ()
