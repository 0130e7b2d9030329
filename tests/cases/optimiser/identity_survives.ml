(* A block or closure that the optimiser takes apart must still be itself where `==` can see it. *)
let rec last_of n pair = if n = 0 then pair else last_of (n - 1) pair
let rec keep n f found = if n = 0 then (ignore (f 1); f :: found) else keep (n - 1) f found
let rec bump n r = if n > 0 then (bump (n - 1) r; incr r)
let rec leak n r into = if n = 0 then into := r :: !into else (leak (n - 1) r into; incr r)
let shared = ref 0
let fresh () = ref 0

let () =
  let one = Sys.opaque_identity 1 in
  let pair = (one, one) and add x = x + one in
  Printf.printf "%b %b\n" (last_of 3 pair == pair) (List.hd (keep 3 add []) == add);
  let kept = ref [] in
  for round = 1 to 3 do
    let lent = ref round and given = ref round in
    bump 2 lent;
    leak !lent given kept
  done;
  List.iter (fun r -> Printf.printf "%d " !r) !kept;
  incr shared;
  Printf.printf "%b %d\n" (fresh () == fresh ()) !shared
