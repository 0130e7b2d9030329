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

type chain = End | Link of int * chain [@@owned]

(* Moves the first cell of [source] into [hole], and gives the hole after that cell. *)
let[@zero_alloc strict] move_first (source : &mut chain) (hole : &'h mut chain) : &'h mut chain =
  Borrow.swap source hole;
  match hole with
  | End -> hole
  | Link (_, next) -> Borrow.swap next source; next

let[@zero_alloc strict] rec sort (items : &mut chain) : unit =
  (match items with Link (_, Link _) -> () | _ -> [%return ()]);
  let mutable left = End in
  let mutable right = End in
  (* Deal the cells out, to two holes that trade places. *)
  let mutable this = &mut left in
  let mutable that = &mut right in
  while (match items with End -> false | Link _ -> true) do (* loop: abstractions=1 *)
    let after = move_first items this in
    this <- that;
    that <- after
  done;
  sort (&mut left);
  sort (&mut right);
  let mutable hole = items in
  while true do (* loop: abstractions=1 *)
    match (&left, &right) with
    | Link (a, _), Link (b, _) -> hole <- move_first (if !a <= !b then &mut left else &mut right) hole
    | End, _ -> hole := right; [%break]
    | _, End -> hole := left; [%break]
  done

let rec chain_of = function [] -> End | item :: rest -> Link (item, chain_of rest)
let rec list_of (chain : &chain) : int list = match chain with End -> [] | Link (item, rest) -> !item :: list_of rest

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
