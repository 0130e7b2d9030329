(* These primitives take their operands from right to left, like any function. *)
let[@inline never] noted name x = print_string name; x

let () =
  print_int (compare (noted "a" 1) (noted "b" 2));
  print_int (compare (noted "c" 2.) (noted "d" 1.));
  print_int (compare (noted "e" 'x') (noted "f" 'x'));
  print_newline ()

let () = print_endline (Int64.to_string (Int64.div (noted "g" 7L) (noted "h" 2L)))
let () = print_endline (Int64.to_string (Int64.rem (noted "i" 7L) (noted "j" 2L)))
