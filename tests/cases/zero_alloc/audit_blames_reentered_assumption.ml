(* The inner call of walk allocates and returns, but is part of the outer one, which raises and so may. *)
let kept = ref []

let[@zero_alloc assume] rec walk depth = (* contradiction: assume *)
  if depth = 0 then kept := depth :: !kept
  else begin
    visit (depth - 1);
    raise Exit
  end
and[@zero_alloc] visit depth = walk depth

let () = try walk (Sys.opaque_identity 1) with Exit -> print_int (List.length !kept)
