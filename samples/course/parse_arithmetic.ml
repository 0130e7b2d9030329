(* A recursive-descent calculator, which reports errors by an exception. *)
exception Stuck of int

let calculate text =
  let at = ref 0 in
  let peek () = if !at < String.length text then text.[!at] else '$' in
  let rec sum () = let a = product () in if peek () = '+' then (incr at; a + sum ()) else a
  and product () = let a = atom () in if peek () = '*' then (incr at; a * product ()) else a
  and atom () =
    match peek () with
    | '0' .. '9' as digit -> incr at; Char.code digit - 48
    | '(' -> incr at; let inner = sum () in if peek () <> ')' then raise (Stuck !at); incr at; inner
    | _ -> raise (Stuck !at)
  in
  try sum () with Stuck position -> -position

let () =
  let total = ref 0 in
  for _ = 1 to 300 do total := !total + calculate "(1+2)*(3+4*(5+6))+7*8*9" + calculate "2*(3+*4)" done;
  print_int !total; print_newline ()
