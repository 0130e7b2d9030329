type ring = { id : int; next : ring }
type shape = Dot | Line | Circle of float | Pair of shape * shape | Call of (int -> int)
type 'a nested = Flat of 'a | Deeper of ('a * 'a) nested

let show f = print_string (try string_of_int (f ()) ^ " " with Invalid_argument _ -> "functional ")
let truth b = if b then 1 else 0

let () =
  let rec ring = { id = 1; next = ring } in
  let odd = Pair (Circle nan, Dot) and call = Call succ in
  List.iter show
    [ (fun () -> compare ring ring); (fun () -> compare odd odd); (fun () -> truth (odd = odd));
      (fun () -> truth (odd < Pair (Circle 1., Dot))); (fun () -> compare odd (Pair (Circle 1., Dot)));
      (fun () -> compare call call); (fun () -> truth (call = call)); (fun () -> compare Line (Circle 0.));
      (fun () -> compare (Circle 0.) Dot); (fun () -> compare (Pair (Dot, Dot)) (Circle 9.));
      (fun () -> truth ((1, nan) = (1, nan))); (fun () -> truth (("a", 2) <= ("a", 2)));
      (fun () -> compare (Deeper (Deeper (Flat ((1, 2), (3, 4))))) (Deeper (Deeper (Flat ((1, 2), (3, 5))))));
      (fun () -> compare (List.init 1_000_000 Fun.id) (List.init 1_000_001 Fun.id)) ];
  print_newline ()
