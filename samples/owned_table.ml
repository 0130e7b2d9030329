(* A table of vectors that is changed in place: only a new key or a new item allocates. Try

     miser audit samples/owned_table.ml
     miser borrows samples/owned_table.ml *)

open Owned

type roots = (int, int Vec.t) Table.t  (* For each square modulo 101, the numbers that have it. *)

(* An optional borrow is a pointer that may be null. *)
let[@zero_alloc] count (roots : &roots) (square : int) : int =
  match Table.find roots square with Some numbers -> Vec.length numbers | None -> 0

(* The iterator lies in the frame, and so does the function that adds to [sum]. *)
let[@zero_alloc] total (roots : &roots) : int =
  let mutable sum = 0 in
  let mutable entries = Table.to_iter roots in
  while true do
    match Table.next (&mut entries) with
    | None -> [%break]
    | Some (_, numbers) -> Vec.iter (fun (n : &int) -> sum <- sum + !n) numbers
  done;
  sum

let[@zero_alloc] drop_up_to (roots : &mut roots) (limit : int) : unit =
  for square = 0 to limit do Table.remove roots square done

let () =
  let mutable roots = Table.create () in
  for n = 1 to 10_000 do
    Vec.push (Table.or_insert_with (Table.entry (&mut roots) (n * n mod 101)) Vec.create) n
  done;
  Printf.printf "%d squares modulo 101, of numbers that add up to %d\n" (Table.length (&roots)) (total (&roots));
  drop_up_to (&mut roots) 50;
  Printf.printf "%d of them above 50\n" (Table.length (&roots));
  Printf.printf "100 came up %d times\n" (count (&roots) 100)

(* measured: count nor=0 *)
(* measured: total nor=0 *)
(* measured: drop_up_to nor=0 *)
