let first_even items =
  List.find_opt (fun n -> n mod 2 = 0) items + 1 (* error: type *)
