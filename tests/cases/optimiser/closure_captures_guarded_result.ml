(* One of two closures captures the result of a call, which does not exist where the handler made the other. *)
let[@inline never] half n = if n land 1 = 1 then raise Not_found else n / 2

let[@inline never] shifted n =
  let f = match half n with h -> fun x -> x + h | exception Not_found -> fun x -> -x in
  1 + f (if Sys.opaque_identity false then 1 else 10)

let () = Printf.printf "%d %d\n" (shifted 8) (shifted 7)
