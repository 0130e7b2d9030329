(* A lazy value that is being forced counts as a value, and one that failed does not. *)
let rec running = lazy (Printf.printf "%b\n" (Lazy.is_val running); 1)
let failed = lazy (raise Exit)
let () =
  ignore (Lazy.force running);
  (try Lazy.force failed with Exit -> ());
  Printf.printf "%b %b\n" (Lazy.is_val running) (Lazy.is_val failed)
