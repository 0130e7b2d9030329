(* Random maps and sets agree with sorted lists. *)
module Ints = Set.Make (Int)
module Table = Map.Make (Int)

let random_list () = List.init (Random.int (1 lsl Random.int 8)) (fun _ -> Random.int 100)
let sorted = List.sort_uniq compare
let is_even x = x mod 2 = 0

let check_sets xs ys pivot =
  let a = Ints.of_list xs and b = List.fold_right Ints.add ys Ints.empty in
  let is set list = assert (Ints.elements set = sorted list) in
  let in_b x = List.mem x ys in
  is (Ints.union a b) (xs @ ys);
  is (Ints.inter a b) (List.filter in_b xs);
  is (Ints.diff a b) (List.filter (Fun.negate in_b) xs);
  is (List.fold_right Ints.remove ys a) (List.filter (Fun.negate in_b) xs);
  is (Ints.map (fun x -> x * 7 mod 31) a) (List.map (fun x -> x * 7 mod 31) xs);
  is (snd (Ints.partition is_even a)) (List.filter (Fun.negate is_even) xs);
  is (Ints.of_seq (Ints.to_seq_from pivot a)) (List.filter (( <= ) pivot) xs);
  let below, found, above = Ints.split pivot a in
  is below (List.filter (( > ) pivot) xs);
  is above (List.filter (( < ) pivot) xs);
  assert (found = List.mem pivot xs);
  assert (Ints.subset a b = List.for_all in_b xs && Ints.subset (Ints.filter is_even a) a);
  assert (Ints.disjoint a b = not (List.exists in_b xs));
  assert (Ints.compare a b = compare (sorted xs) (sorted ys));
  assert (List.of_seq (Ints.to_rev_seq a) = List.rev (sorted xs));
  assert (Ints.find_first_opt (( < ) pivot) a = Ints.min_elt_opt above);
  assert (Ints.filter (fun _ -> true) a == a && Ints.remove 100 a == a && Ints.map Fun.id a == a)

let check_maps xs ys pivot =
  let table value keys = Table.of_list (List.map (fun key -> (key, value)) keys) in
  let a = table 1 xs and b = table 10 ys in
  let is map value keys = assert (Table.bindings map = List.map (fun key -> (key, value key)) (sorted keys)) in
  let total key = (if List.mem key xs then 1 else 0) + if List.mem key ys then 10 else 0 in
  let size = Option.value ~default:0 in
  is (Table.union (fun _ x y -> assert (x = 1); Some (x + y)) a b) total (xs @ ys);
  is (Table.merge (fun _ x y -> Some (size x + size y)) a b) total (xs @ ys);
  is (Table.filter_map (fun key _ -> if is_even key then Some key else None) a) Fun.id (List.filter is_even xs);
  is (List.fold_right Table.remove ys a) total (List.filter (fun x -> not (List.mem x ys)) xs);
  is (List.fold_right (fun key -> Table.update key (fun old -> Some (size old + 10))) (sorted ys) a) total (xs @ ys);
  let below, found, above = Table.split pivot a in
  assert (found = Table.find_opt pivot a);
  assert (Table.max_binding_opt below = Table.find_last_opt (( > ) pivot) a);
  assert (Table.cardinal below + size found + Table.cardinal above = Table.cardinal a);
  assert (Table.equal (fun _ _ -> true) a b = (sorted xs = sorted ys))

let () =
  for _ = 1 to 500 do
    let xs = random_list () and ys = random_list () and pivot = Random.int 100 in
    check_sets xs ys pivot;
    check_maps xs ys pivot
  done;
  print_endline "agreed"
