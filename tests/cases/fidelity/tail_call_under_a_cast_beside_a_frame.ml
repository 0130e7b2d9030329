(* Each function has a block that could be in its frame, and a tail call under a cast. *)
let rec count n (total : int ref) = if n > 0 then (count (n - 1) total; incr total)

(* The block is not passed on. *)
let[@inline never] rec beside n (words : string list) : int =
  let total = ref 0 in
  count (n land 1) total;
  if n = 0 then List.length words else Obj.magic (back (n - !total + (n land 1) - 1) words)
and[@inline never] back n words : string = Obj.magic (beside n words)

(* The block is passed on, so it has to be in the heap. *)
let rec passing n (last : int ref) : int =
  if n = 0 then !last else Obj.magic (relay (n - 1) (ref (!last + 1)))
and relay n last : string =
  if n land 1 = 0 then Obj.magic (passing n last) else Obj.magic (passing n (ref !last))

let () = Printf.printf "%d %d\n" (beside 40_000_000 [ "a"; "b" ]) (passing 40_000_000 (ref 0))
