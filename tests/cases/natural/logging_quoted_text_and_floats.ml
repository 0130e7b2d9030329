let log format = Printf.fprintf stdout format

let[@zero_alloc] report name grade mark =
  log "%12S %C " name grade;
  Printf.printf "%-8S|%C " name grade;
  print_float mark;
  print_newline ()

let () = List.iter (fun mark -> report "a\"\n" '\'' mark) [ 1.; -0.; 1e100; 0.1; infinity ]
