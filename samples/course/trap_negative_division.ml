(* Division rounds towards zero and a shift rounds down, so they differ on negative numbers. *)
let[@inline never] quarter n = n / 4
let[@inline never] rest n = n mod 4
let () = for n = -5 to 5 do print_int (quarter n); print_char ' '; print_int (rest n); print_newline () done
