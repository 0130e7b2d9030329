(* Lookup, update and iteration in Owned allocate nothing. *)
open Owned

let[@zero_alloc] bump (counts : &mut (string, int) Table.t) (word : string) : bool =
  match Table.find_mut counts word with Some n -> n := !n + 1; true | None -> false

let[@zero_alloc] table_total (counts : &((string, int) Table.t)) : int =
  let mutable total = 0 in
  let mutable entries = Table.to_iter counts in
  while true do
    match Table.next (&mut entries) with Some (_, n) -> total <- total + !n | None -> [%break]
  done;
  Table.iter (fun _ (n : &int) -> total <- total + !n) counts;
  match Table.find counts "a" with Some n -> total + !n | None -> total

let[@zero_alloc] scale (rows : &mut int List.t Vec.t) : int =
  let mutable seen = 0 in
  Vec.iter_mut (fun (row : &mut int List.t) -> List.iter_mut (fun (x : &mut int) -> x := 2 * !x; seen <- seen + 1) row) rows;
  Vec.swap rows 0 2;
  List.reverse (Vec.get_mut rows 0);
  List.retain (fun (x : &int) -> !x <> 22) (Vec.get_mut rows 1);
  (match Vec.find_mut (fun (row : &(int List.t)) -> List.length row = 3) rows with
   | None -> ()
   | Some row ->
     let mutable items = List.to_iter_mut row in
     let first = List.next_mut (&mut items) in
     match (first, List.next_mut (&mut items)) with Some a, Some b -> Borrow.swap a b | _ -> ());
  seen

let () =
  let mutable counts = Table.create () in
  for i = 0 to 99 do
    let word = String.make 1 (Char.chr (97 + (i mod 26))) in
    if not (bump (&mut counts) word) then Table.set (&mut counts) word 1
  done;
  Table.remove (&mut counts) "b";
  Table.iter_mut (fun _ (n : &mut int) -> n := !n * 10) (&mut counts);
  Printf.printf "%d %d %b\n" (Table.length (&counts)) (table_total (&counts)) (Table.mem (&counts) "b");
  let mutable groups = Table.create () in
  for i = 1 to 30 do Vec.push (Table.or_insert_with (Table.entry (&mut groups) (i mod 3)) Vec.create) i done;
  let ones = Table.or_insert (Table.entry (&mut groups) 1) (Vec.create ()) in
  (match Vec.pop ones with Some last -> Printf.printf "%d %d\n" last (Vec.length ones) | None -> ());
  let mutable rows = Vec.create () in
  for i = 0 to 2 do
    Vec.push (&mut rows) (List.create ());
    for j = 0 to i do List.push (Vec.get_mut (&mut rows) i) ((10 * i) + j) done
  done;
  Printf.printf "%d\n" (scale (&mut rows));
  let mutable each = Vec.to_iter (&rows) in
  while true do
    match Vec.next (&mut each) with
    | None -> [%break]
    | Some row -> List.iter (fun (x : &int) -> Printf.printf "%d;" !x) row; print_newline ()
  done;
  try Vec.set (&mut rows) 3 (List.create ()) with Invalid_argument why -> print_endline why
(* measured: bump nor=0 *)
(* measured: table_total nor=0 *)
(* measured: scale nor=0 *)
