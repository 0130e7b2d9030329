(* A `ref` passed round a cycle of tail calls must not move to the stack, which would end the tail calls. *)
let rec ping n (last : int ref) = if n = 0 then !last else pong (n - 1) (ref (!last + 1))
and[@inline never] pong n last = if n = 0 then !last else ping (n - 1) (ref (!last + 1))

let rec even n = if n = 0 then (true, n) else odd (n - 1)
and odd n = if n = 0 then (false, n) else (Sys.opaque_identity even) (n - 1)

let rec count n k = if n = 0 then k 0 else count (n - 1) (fun total -> k (total + 1))

let () =
  Printf.printf "%d %b %d\n" (ping 30_000_000 (ref 0)) (fst (even 30_000_001)) (count 100_000 Fun.id)
