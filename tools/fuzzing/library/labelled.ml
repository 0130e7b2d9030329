(* fuzz: MoreLabels.Hashtbl Keyed Sets Maps *)
(* covers: MoreLabels *)
(* skip: MoreLabels.Hashtbl.randomize MoreLabels.Hashtbl.rebuild Maps.add_to_list *)

module Key = struct
  type t = item

  let equal a b = a.key = b.key
  let hash x = x.key
  let compare a b = a.key - b.key
end

module Keyed = MoreLabels.Hashtbl.Make (Key)
module Sets = MoreLabels.Set.Make (Key)
module Maps = MoreLabels.Map.Make (Key)

let bindings = list (tuple2 item item)

let container of_seq to_seq elements =
  pool (fun () -> of_seq (List.to_seq (elements.draw ()))) (fun whole -> elements.show (List.of_seq (to_seq whole)))

let tables = container Hashtbl.of_seq Hashtbl.to_seq bindings
let keyed_tables = container Keyed.of_seq Keyed.to_seq bindings
let maps = container Maps.of_seq Maps.to_seq bindings
let sets_t = container Sets.of_seq Sets.to_seq (list item)
let hashtbl_t (_ : item kind) (_ : item kind) = tables
let keyed_t (_ : item kind) = keyed_tables
let maps_t (_ : item kind) = maps
let keyed_key = item
let maps_key = item
let sets_elt = item
let hashtbl_statistics = only_shown (fun (s : Hashtbl.statistics) -> say_int s.num_bindings; say_int s.num_buckets)
let () = call "MoreLabels.Hashtbl.create" (fun size -> MoreLabels.Hashtbl.create ~random:false size) (int @-> tables)
