(* Stack_overflow is outside the model: deep raises although its exn is bot. Counting goes on afterwards. *)
(* summary: deep nor=safe exn=bot *)
(* measured: pair nor=1 *)
let[@zero_alloc strict] twice n = n + n
let[@zero_alloc strict] rec deep n = if n < 0 then 0 else twice (deep (twice n - n + 1)) lxor n
let[@inline never] pair n = (n, twice n)

let () =
  (try print_int (deep 0) with Stack_overflow -> print_string "overflow ");
  print_int (snd (Sys.opaque_identity (pair (Sys.opaque_identity 4))))
(* varies: counts, with the size of a frame *)
