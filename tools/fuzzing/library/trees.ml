(* fuzz: Sets Maps *)
(* covers: Set Map *)

module Key = struct
  type t = item

  let compare a b = say "?"; item.show a; item.show b; a.key - b.key
end

module Sets = Set.Make (Key)
module Maps = Map.Make (Key)

(* The hash of a tree shows its shape. *)
let sets =
  let make () = List.fold_left (fun set x -> Sets.add x set) Sets.empty ((list item).draw ()) in
  pool make (fun set -> Sets.iter item.show set; say_int (Hashtbl.hash_param 250 250 set))

let maps =
  let make () = List.fold_left (fun map x -> Maps.add x (item.draw ()) map) Maps.empty ((list item).draw ()) in
  pool make (fun map -> Maps.iter (fun key x -> item.show key; item.show x) map; say_int (Hashtbl.hash_param 250 250 map))

let sets_elt = item
let sets_t = sets
let maps_key = item
let maps_t (_ : item kind) = maps

let () =
  structural sets;
  structural maps;
  let next x = items.(min (x.key + 1) (keys - 1)) in
  call "map in order" (Sets.map next) (sets @-> sets);
  call "map to itself" (Sets.map Fun.id) (sets @-> sets);
  call "filter_map in order" (Sets.filter_map (fun x -> if x.key mod 5 = 0 then None else Some x)) (sets @-> sets);
  call "subset of a union" (fun a b -> Sets.subset a (Sets.union a b)) (sets @-> sets @-> bool);
  call "disjoint from a difference" (fun a b -> Sets.disjoint (Sets.diff a b) b) (sets @-> sets @-> bool);
  call "Maps.add_to_list" (fun key x map -> Maps.bindings (Maps.add_to_list key x (Maps.map (fun y -> [ y ]) map)))
    (item @-> item @-> maps @-> list (tuple2 item (list item)))
