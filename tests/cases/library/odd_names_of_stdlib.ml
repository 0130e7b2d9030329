module Word = Sys.Immediate64.Make (Int) (Int64)

let one : Word.t = match Word.repr with Immediate -> 1 | Non_immediate -> 1L

let () =
  List.iter (fun text -> print_endline (valid_float_lexem text)) [ "-12"; "1e3"; ""; "inf"; "1."; "+1" ];
  at_exit (fun () -> print_string "a");
  at_exit (fun () -> print_string "b");
  do_at_exit ();
  do_at_exit ();
  print_int (Hashtbl.hash one)
