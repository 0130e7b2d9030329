(* The failure is charged to the function that makes the call, which promises nothing itself. *)
let kept = ref []

let[@inline never] notify (listener : int -> unit) n =
  (listener [@zero_alloc assume]) n (* contradiction: assume *)

let () =
  notify (Sys.opaque_identity (fun n -> kept := n :: !kept)) 1;
  print_int (List.length !kept)
