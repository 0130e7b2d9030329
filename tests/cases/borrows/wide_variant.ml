(* Fields are found behind a tag in the pointer, and behind a tag in the first word. *)
type narrow = A of int | B of int * int [@@owned]
type wide = | W0 of int | W1 of int | W2 of int | W3 of int | W4 of int | W5 of int | W6 of int | W7 of int | W8 of int | W9 of int | W10 of int | W11 of int | W12 of int | W13 of int | W14 of int | W15 of int | W16 of int [@@owned]

let () =
  let mutable both = (B (1, 2), Some (W16 3)) in
  (match &mut both with
   | B (_, n), Some (W16 w) -> Borrow.swap n w
   | _ -> ());
  match both with
  | B (a, b), Some (W16 w) -> Printf.printf "%d %d %d\n" a b w
  | _ -> ()
