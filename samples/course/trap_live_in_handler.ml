(* `progress` is live only along the exception's edge, and differs at each call. *)
let[@inline never] check n = if n mod 5 = 0 then raise Exit

let[@inline never] attempt n =
  let progress = ref (n * 2) in
  try check n; progress := n * 3; check (n + 1); progress := n * 4; check (n + 2); 0 with Exit -> !progress

let () = for n = 1 to 5 do print_int (attempt n); print_newline () done
