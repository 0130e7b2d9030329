(* `compare` takes its operands from right to left, like any function, even where it is made for their type. *)
let[@inline never] noted name x = print_string name; x

let () =
  print_int (compare (noted "a" 1) (noted "b" 2));
  print_int (compare (noted "c" 2.) (noted "d" 1.));
  print_int (compare (noted "e" 'x') (noted "f" 'x'));
  print_newline ()
