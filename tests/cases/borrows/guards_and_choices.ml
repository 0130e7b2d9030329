(* A guard only looks, so a later case can still move. An or-pattern binds from the alternative that fitted. *)
type lst = Nil | Cons of int * lst [@@owned]
type shape = Dot | Line of int | Box of int * int | Named of { mutable size : int; name : string } [@@owned]

let rec sum (l : &lst) : int = match l with Nil -> 0 | Cons (h, t) -> !h + sum t

let drop_if_large (l : lst) : lst =
  match l with
  | Cons (h, t) when h + sum (&t) > 10 -> t
  | whole -> whole

let grow (s : &mut shape) : unit =
  match s with
  | Dot -> s := Line 1
  | Line n | Box (0, n) | Box (n, _) | Named { size = n; _ } -> n := !n + 10

let show (s : &shape) : unit =
  match s with
  | Dot -> print_string "dot "
  | Line n -> Printf.printf "line %d " !n
  | Box (a, b) -> Printf.printf "box %d %d " !a !b
  | Named r -> Printf.printf "%s %d " !r.name !r.size

let longer (a : lst) (b : lst) : lst = match (a, b) with Nil, l | l, Nil -> l | l, _ -> l

let () =
  let small = drop_if_large (Cons (1, Cons (2, Nil))) and large = drop_if_large (Cons (9, Cons (4, Nil))) in
  Printf.printf "%d %d\n" (sum (&small)) (sum (&large));
  let chosen = longer Nil large in
  Printf.printf "%d\n" (sum (&chosen));
  let shapes = [| Dot; Line 2; Box (0, 3); Box (4, 5); Named { size = 6; name = "six" } |] in
  for i = 0 to Array.length shapes - 1 do
    grow (&mut shapes.(i));
    show (&shapes.(i))
  done;
  print_newline ()
