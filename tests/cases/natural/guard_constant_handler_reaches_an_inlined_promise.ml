(* The copy of `tick` for a constant record keeps the promise too, though it is inlined and then unused. *)
type handlers = { on_tick : int -> int }

let quiet = Sys.opaque_identity { on_tick = succ }
let noisy = { on_tick = (fun n -> String.length (string_of_int n)) }
let[@zero_alloc] tick h n = h.on_tick n (* error: zero-alloc *)
let () = for n = 1 to 3 do print_int (tick quiet n + tick noisy n) done
