(* Ten cells, though each level of the recursion would see those below it again. *)
(* measured: count_down nor=10 *)
let[@inline never] rec count_down n = if n = 0 then [] else n :: count_down (n - 1)

let () = print_int (List.length (count_down (Sys.opaque_identity 10)))
