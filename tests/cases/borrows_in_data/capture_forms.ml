(* Local functions that capture: recursive, polymorphic, nested, and given to each sort of library function. *)
module Names = Map.Make (String)

type lst = Nil | Cons of int * lst [@@owned]

let[@zero_alloc] count_down (n : int) : int =
  let mutable steps = 0 in
  let rec even n = if n > 0 then (steps <- steps + 1; odd (n - 1))
  and odd n = if n > 0 then even (n - 1) in
  even n;
  steps

let compose (f : &fun (int -> int)) (g : &fun (int -> int)) (x : int) : int = f (g x)

let () =
  Printf.printf "%d\n" (count_down 1_000_000);
  let mutable calls = 0 in
  let same a b = calls <- calls + 1; a = b in
  if same "x" "x" && same [ 1.5 ] [ 1.5 ] && List.for_all2 same [ 1 ] [ 1 ] then Printf.printf "%d\n" calls;
  let mutable last = 0. in
  let table = Hashtbl.create 3 in
  Hashtbl.add table 1 2.5;
  Hashtbl.iter (fun _ x -> last <- x) table;
  Names.iter (fun _ x -> last <- last +. x) (Names.singleton "a" 1.);
  String.iter (fun _ -> last <- last *. 2.) "ab";
  Seq.iter (fun x -> last <- last +. x) (Seq.return 1.);
  Option.iter (fun x -> last <- last +. x) (Some 1.);
  ignore (List.sort (fun a b -> calls <- calls + 1; compare a b) [ 2; 1 ]);
  ignore (Array.init 2 (fun i -> calls <- calls + 1; i));
  ignore (List.fold_left (fun total x -> calls <- calls + x; total) () [ 10 ]);
  (try Fun.protect ~finally:(fun () -> calls <- calls * 2) (fun () -> last <- last +. 1.; raise Exit) with Exit -> ());
  Printf.printf "%.1f %d\n" last calls;
  let mutable list = Nil in
  let mutable tail = &mut list in
  let append x = tail := Cons (x, Nil); match tail with Cons (_, rest) -> tail <- rest | Nil -> () in
  List.iter (fun row -> List.iter append row) [ [ 1; 2 ]; [ 3 ] ];
  let rec sum (l : &lst) : int = match l with Nil -> 0 | Cons (h, t) -> !h + calls + sum t in
  Printf.printf "%d %d\n" (sum (&list)) (compose (fun x -> x + calls) (fun x -> x * calls) 2)
(* measured: count_down nor=0 *)
