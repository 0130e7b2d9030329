(* Library functions take linear time and bounded stack on a million elements. *)
let n = 1_000_000
let show name count = Printf.printf "%s %d\n" name count
let sum = List.fold_left ( + ) 0

let () =
  let l = List.init n (fun i -> i * 7919 mod n) in
  show "map" (sum (List.map succ l));
  show "mapi" (sum (List.mapi ( - ) l));
  show "map2" (sum (List.map2 max l (List.rev l)));
  show "append" (List.length (l @ l));
  show "concat" (List.length (List.concat [ l; []; l ]));
  show "concat_map" (List.length (List.concat_map (fun x -> [ x; x ]) l));
  show "filter" (sum (List.filter (fun x -> x mod 3 = 0) l));
  show "filter_map" (sum (List.filter_map (fun x -> if x < 10 then None else Some 1) l));
  show "partition" (List.length (snd (List.partition (fun x -> x < 10) l)));
  show "fold_right" (List.fold_right ( + ) l 0);
  show "take" (sum (List.take (n - 1) l));
  show "split" (sum (snd (List.split (List.combine l l))));
  show "remove_assoc" (List.length (List.remove_assoc (-1) (List.combine l l)));
  show "sort" (List.nth (List.sort compare l) 123_456);
  show "sort_uniq" (List.length (List.sort_uniq compare (l @ l)));
  show "merge" (List.length (List.merge compare l l));
  show "compare" (compare l (List.of_seq (List.to_seq l)));
  show "array" (sum (Array.to_list (Array.of_seq (Array.to_seq (Array.of_list l)))));
  let text = String.concat "," (List.map string_of_int l) in
  show "split_on_char" (List.length (String.split_on_char ',' text));
  show "queue" (Queue.fold ( + ) 0 (Queue.copy (Queue.of_seq (List.to_seq l))));
  show "seq" (Seq.length (Seq.filter (fun x -> x = 0) (Seq.take n (Seq.ints 0))));
  let table = Hashtbl.create 1 in
  List.iter (fun x -> Hashtbl.add table (x mod 2) x) l;
  show "find_all" (List.length (Hashtbl.find_all (Hashtbl.copy table) 1));
  let module Ints = Set.Make (Int) in
  show "set" (List.length (Ints.elements (Ints.of_list l)))
