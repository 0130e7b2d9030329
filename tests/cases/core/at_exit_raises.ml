(* An exception from an `at_exit` function comes out of `exit`, and that function does not run again. *)

let[@inline never] leave () = exit 4

let () =
  at_exit (fun () -> print_endline "last");
  at_exit (fun () -> raise Exit);
  (try exit 3 with Exit -> print_endline "caught around exit");
  at_exit (fun () -> raise Not_found);
  try leave () with Not_found -> print_endline "caught around its caller"
