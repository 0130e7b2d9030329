(* A function that is registered during exit runs only if the program starts to exit again. *)
let say text () = print_endline text

let () =
  at_exit (fun () -> say "last" (); at_exit (say "never"));
  at_exit (fun () -> say "first" (); at_exit (say "second"); exit 3)

(* exit: 3 *)
