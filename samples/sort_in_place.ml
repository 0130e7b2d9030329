(* One merge sort, twice. On OCaml's lists it builds a cell at every step. On an owned list it relinks the cells
   that it was given, and Miser proves that it allocates nothing. Compare them with

     miser audit samples/sort_in_place.ml *)

(* ---- Allocating ---- *)

let rec split = function
  | a :: b :: rest -> let left, right = split rest in (a :: left, b :: right)
  | short -> (short, [])

let rec merge (left : int list) right =
  match (left, right) with
  | [], rest | rest, [] -> rest
  | a :: more, b :: _ when a <= b -> a :: merge more right
  | _, b :: more -> b :: merge left more

let[@inline never] rec sorted = function
  | ([] | [ _ ]) as short -> short
  | items -> let left, right = split items in merge (sorted left) (sorted right)

(* ---- In place ---- *)

open Owned.List

type chain = int t

(* Moves the first cell of [source] into [hole], and gives the hole after that cell. *)
let[@zero_alloc strict] fill (source : &mut chain) (hole : &'h mut chain) : &'h mut chain =
  move_first source hole;
  match hole with Nil -> hole | Cons (_, next) -> next

let[@zero_alloc strict] rec sort (items : &mut chain) : unit =
  (match items with Cons (_, Cons _) -> () | _ -> [%return ()]);
  let mutable left = Nil in
  let mutable right = Nil in
  (* Deal the cells out, to two holes that trade places. *)
  let mutable this = &mut left in
  let mutable that = &mut right in
  while not (is_empty items) do (* loop: abstractions=1 *)
    let after = fill items this in
    this <- that;
    that <- after
  done;
  sort (&mut left);
  sort (&mut right);
  let mutable hole = items in
  while true do (* loop: abstractions=1 *)
    match (&left, &right) with
    | Cons (a, _), Cons (b, _) -> hole <- fill (if !a <= !b then &mut left else &mut right) hole
    | Nil, _ -> hole := right; [%break]
    | _, Nil -> hole := left; [%break]
  done

let rec chain_of = function [] -> Nil | item :: rest -> Cons (item, chain_of rest)
let rec list_of (chain : &chain) : int list = match chain with Nil -> [] | Cons (item, rest) -> !item :: list_of rest

let () =
  let items = List.init 1000 (fun i -> i * 7919 mod 1009) in
  let mutable chain = chain_of items in
  sort (&mut chain);
  let result = list_of (&chain) in
  Printf.printf "the two agree: %b\n" (result = sorted items);
  List.iteri (fun i item -> if i < 10 then Printf.printf " %d" item) result;
  print_newline ()

(* measured: sort nor=0 *)
(* measured: sorted nor>0 *)
