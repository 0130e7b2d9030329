(* Each function needs what the other captures. *)
let alternate first second count =
  let rec ping n = if n > 0 then begin print_string first; pong (n - 1) end
  and pong n = if n > 0 then begin print_string second; ping (n - 1) end in
  ping count

let () = alternate "tick " "tock " 5; print_newline ()
