(* `exn` is kept for each constructor, through aliases, re-raises, guards and handlers inside handlers. *)
exception Built of int
exception Other of int
exception Alias = Built

let log = ref 0
let[@inline never] find n =
  if n = 0 then raise Not_found;
  if n = 1 then raise Exit;
  if n = 2 then raise (Built n);
  n

let[@inline never] cleaned n = try find n with e -> incr log; raise e
let[@inline never] logged n = try find n with e -> ignore (Sys.opaque_identity (ref n)); raise e
let[@inline never] renamed n = try find n with Built _ -> raise Not_found
let[@inline never] replaced n = try find n with e -> (try ignore (find 0) with Not_found -> ()); raise e
let[@inline never] throw e = ignore (Sys.opaque_identity (ref 0)); raise e

let constant n = try find n with Not_found -> 0 (* summary: constant nor=safe exn=top *)
let either n = try find n with Not_found | Exit -> 0 (* summary: either nor=safe exn=top *)
let through n = try cleaned n with Not_found -> 0 (* summary: through nor=safe exn=top *)
let nested n = try (try find n with Exit -> 1) with Not_found -> 0 (* summary: nested nor=safe exn=top *)
let guarded n = try find n with Not_found when !log > 0 -> 0 (* summary: guarded nor=safe *)
let never n = try find n with Other k -> List.length [ k; n ] (* summary: never nor=safe *)
let printing n = try print_char '.'; find n with Not_found -> 0 (* summary: printing nor=safe exn=top *)
let indexing a n = try a.(find n) with Invalid_argument _ -> 0 (* summary: indexing nor=safe *)

let payload n = try find n with Built k -> k (* summary: payload nor=top exn=safe *)
let aliased n = try find n with Alias k -> k (* summary: aliased nor=top *)
let anything n = try find n with Not_found -> 0 | _ -> 1 (* summary: anything nor=top *)
let after_logging n = try logged n with Not_found -> 0 (* summary: after_logging nor=top *)
let after_renaming n = try renamed n with Not_found -> 0 (* summary: after_renaming nor=top *)
let after_another n = try replaced n with Built k -> k (* summary: after_another nor=top *)
let unknown e = try throw e with Not_found -> 0 (* summary: unknown nor=top *)
let failed_write () = try flush stdout with Sys_error _ -> () (* summary: failed_write nor=top *)
let out_of_bounds a n = try a.(n) with Invalid_argument _ -> !(Sys.opaque_identity (ref n)) (* summary: out_of_bounds nor=top *)

let () =
  let show f = for n = 0 to 3 do print_int (try f n with _ -> -1) done; print_newline () in
  List.iter show [ constant; either; through; nested; guarded; never; printing; indexing [| 7 |] ];
  List.iter show [ payload; aliased; anything; after_logging; after_renaming; after_another; out_of_bounds [| 7 |] ];
  print_int (unknown Not_found);
  failed_write ()
