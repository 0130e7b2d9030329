(* The operands of `ref` are invariant, but each turn needs a cell of its own. *)
let[@inline never] cells start count =
  let made = ref [] in
  for _ = 1 to count do made := ref start :: !made done;
  !made

let () =
  let made = cells (Sys.opaque_identity 10) (Sys.opaque_identity 4) in
  List.iter incr made;
  List.iter (fun cell -> print_int !cell; print_newline ()) made
