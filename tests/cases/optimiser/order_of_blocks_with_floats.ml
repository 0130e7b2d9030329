(* `<` and its kin are false once they meet a nan, and never look past the first difference. *)
type shape = Dot | Line | Circle of float | Box of float * string

let table (values : _ list) tests =
  List.iter
    (fun a -> List.iter (fun b -> List.iter (fun holds -> print_int (Bool.to_int holds)) (tests a b); print_char ' ') values; print_newline ())
    values

let () =
  table [ (0., 1); (-0., 2); (nan, 1); (1., 0) ] (fun (a : float * int) b -> [ a < b; a <= b; a > b; a >= b ]);
  table [ (1, (nan, 2.)); (2, (nan, 2.)); (2, (1., nan)); (2, (1., 3.)); (2, (2., nan)) ]
    (fun (a : int * (float * float)) b -> [ a < b; a <= b; a > b; a >= b ]);
  table [ Dot; Line; Circle nan; Circle 1.; Box (1., "a"); Box (1., "b"); Box (nan, "a") ]
    (fun (a : shape) b -> [ a < b; a <= b; a > b; a >= b ])
