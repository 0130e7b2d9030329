(* Headroom for inlining and specialisation: each call of a closure has one possible target. *)
let compose f g x = f (g x)
let rec repeat count f x = if count = 0 then x else repeat (count - 1) f (f x)

let[@inline never] scramble factor offset =
  repeat 5000 (compose (fun x -> x land 0xffff) (compose (fun x -> x + offset) (fun x -> x * factor))) 1

let () = print_int (scramble (Sys.opaque_identity 75) 74); print_newline ()
