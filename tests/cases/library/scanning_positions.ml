(* `%n` reads nothing, and gives the number of characters read so far. To Printf it is `%u`. *)
let () =
  Scanf.sscanf "12 abc rest" "%n%d%n %s%_n %n" (Printf.printf "%d %d %d %s %d\n");
  Scanf.sscanf "" "%n%!" (Printf.printf "%n\n");
  Printf.printf "%n %d\n" (-1) 2
