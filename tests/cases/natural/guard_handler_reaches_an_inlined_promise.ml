(* Inlining `tick` would remove the only record that holds the handler that allocates, and the proof with it. *)
type handlers = { on_tick : int -> int }

let quiet = Sys.opaque_identity { on_tick = succ }
let[@zero_alloc] tick h n = h.on_tick n (* error: zero-alloc *)

let () =
  let offset = Array.length Sys.argv in
  for n = 1 to 3 do
    print_int (tick quiet n + tick { on_tick = (fun n -> String.length (string_of_int (n + offset))) } n)
  done
