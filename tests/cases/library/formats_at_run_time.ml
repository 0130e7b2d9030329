(* Each format is a value here, so the library interprets it. *)
let each values formats =
  List.iter (fun format -> print_endline (String.concat "|" (List.map (Printf.sprintf format) values))) formats

let () =
  each [ 0; 7; -42; 1234567; min_int ]
    [ "%d"; "%i"; "%u"; "%x"; "%X"; "%o"; "%8d"; "%-8d"; "%08d"; "%+d"; "% d"; "%+08d"; "%#d"; "%#u"; "%#x"; "%#X";
      "%#o"; "%#010x"; "%.4d"; "%8.4d"; "%#.6x"; "%.0d"; "%+.3d"; "%#12d" ];
  each [ 0l; -1l; Int32.min_int ] [ "%ld"; "%lu"; "%lx"; "%012lo"; "%#ld" ];
  each [ 0L; -1L; Int64.min_int ] [ "%Ld"; "%Lu"; "%LX"; "%#Lo"; "%+Li" ];
  each [ 0.; -0.; 1.; -2.5; 1e21; 1.25e-7; infinity; neg_infinity; nan ]
    [ "%f"; "%e"; "%E"; "%g"; "%G"; "%F"; "%h"; "%H"; "%#F"; "%.0f"; "%10.2f"; "%-10.2f"; "%010.2f"; "%+.1e"; "% g"; "%.3F";
      "%8F"; "%+F"; "%.17g"; "%.2h"; "%#g" ];
  each [ ""; "abc"; "a\"b\\\n\200'" ] [ "%s"; "%5s"; "%-5s"; "%S"; "%8S" ];
  each [ 'a'; '\''; '"'; '\t' ] [ "%c"; "%C" ];
  each [ true; false ] [ "%b"; "%B"; "%6B"; "%-6b"; "100%% %B%,%@%!" ]

let () =
  let print = Printf.printf in
  print "[%*d] [%-*d] [%.*f] [%*.*f] [%*s]\n" 4 1 4 2 1 2.25 (-8) 2 3.5 (-3) "x";
  let partial = Printf.printf "%s %a %t\n" "first" in
  print_endline "nothing yet";
  partial output_string "second" (fun channel -> output_char channel '3');
  print_endline (Printf.sprintf ("%a" ^^ "-%t") (fun () -> string_of_int) 1 (fun () -> "two"));
  let buffer = Buffer.create 1 in
  let log format = Printf.kbprintf (fun buffer -> Buffer.add_char buffer '\n') buffer format in
  log "%a=%g" Buffer.add_string "pi" Float.pi;
  let quiet format = Printf.ifprintf stdout format in
  quiet "%d %t" 1 (fun _ -> print_string "never");
  print_string (Buffer.contents buffer);
  print "%d\n" (String.length (Printf.sprintf "%.300f" 1e300))
