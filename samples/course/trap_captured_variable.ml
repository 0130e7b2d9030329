(* Each closure keeps the value that its variable had when it was made, and two closures share one cell. *)
let[@inline never] adders count =
  let made = ref [] in
  for i = 1 to count do made := (fun x -> x + i) :: !made done;
  !made

let[@inline never] counter start = let cell = ref start in ((fun () -> incr cell), fun () -> !cell)

let () =
  List.iter (fun add -> print_int (add 10); print_newline ()) (adders 3);
  let bump, read = counter 5 in
  bump (); bump (); print_int (read ()); print_newline ()
