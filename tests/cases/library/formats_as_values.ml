(* Formats that are joined, passed to other formats, or read at run time; and `@` as Printf prints it. *)
let attempt f = print_endline (try f () with failure -> Printexc.to_string failure)
let later format = Printf.ksprintf print_endline format

let () =
  Printf.printf "@[<hov %d>a@ b@;<1 2>@@ @%% @%d@]@\n" 2 7;
  later "@[<hov %d>a@ b@;<1 2>@@ @%% @%d@]@" 2 7;
  later ("%s@" ^^ "%d" ^^ "@[<" ^^ "%c>") "joined" 1 'c';
  print_endline (string_of_format ("%d" ^^ "%s"));
  later "%(%d and %f%), then %s" "%#x or %.1e" 255 0.5 "more";
  later "%{%5d %-3s %*.*f %Lx %a %_c %(%b%)%}" "%i%s%i%i%f%Li%a%(%B%)";
  later "%l %n %L %N %0c" 1 2 3 (-4) 'z';
  later "%.*h %.*f" (-2) 0.1 (-2) 0.1;
  Printf.ikfprintf (fun () -> print_endline "skipped") () "%*d %a %(%s%) @[<%d>%!" 1 2 (fun _ _ -> assert false) 3 "%S" "s" 4;
  attempt (fun () -> Printf.sprintf "%_d");
  attempt (fun () -> Printf.sprintf (Scanf.format_from_string "<%04x|%S>" "%d%s") 10 "s");
  attempt (fun () -> Printf.sprintf (Scanf.format_from_string "%s" "%d") 10);
  attempt (fun () -> Scanf.sscanf_format "\"%.2f!\"" "%f" (fun format -> Printf.sprintf format 1.))
