(* fuzz: Hashtbl Keyed Seeded *)
(* skip: Hashtbl.randomize *)

module Key = struct
  type t = item

  let equal a b = say "?"; item.show a; item.show b; a.key = b.key
  let seeded_hash seed x = say "hash"; item.show x; (x.key * x.key) - 9 + seed
  let hash = seeded_hash 0
end

module Keyed = Hashtbl.Make (Key)
module Seeded = Hashtbl.MakeSeeded (Key)

let fill add table = List.iter (fun key -> add table key (item.draw ())) ((list item).draw ())
let show_binding key x = item.show key; item.show x

let tables =
  let make () = let table = Hashtbl.create (size ()) in fill Hashtbl.add table; table in
  pool make (fun table -> Hashtbl.iter show_binding table; say_int (Hashtbl.hash_param 250 250 table))

let keyed_tables =
  let make () = let table = Keyed.create (size ()) in fill Keyed.add table; table in
  pool make (fun table -> Keyed.iter show_binding table; say_int (Hashtbl.hash_param 250 250 table))

let seeded_tables = pool (fun () -> Seeded.create (size ())) (Seeded.iter show_binding)
let seeded_t (_ : item kind) = seeded_tables
let seeded_key = item
let hashtbl_t (_ : item kind) (_ : item kind) = tables
let keyed_t (_ : item kind) = keyed_tables
let keyed_key = item

let hashtbl_statistics =
  only_shown (fun (s : Hashtbl.statistics) ->
      List.iter say_int [ s.num_bindings; s.num_buckets; s.max_bucket_length ];
      Array.iter say_int s.bucket_histogram)

let () =
  structural tables;
  structural keyed_tables;
  call "Hashtbl.create" (fun size -> Hashtbl.create ~random:false size) (int @-> tables);
  call "Seeded.create" (fun size -> Seeded.create size) (int @-> seeded_tables);
  call "Hashtbl.rebuild" (fun table -> Hashtbl.rebuild table) (tables @-> tables);
  call "rebuild at random"
    (fun table key -> Hashtbl.find_all (Hashtbl.rebuild ~random:true (Hashtbl.copy table)) key |> List.length)
    (tables @-> item @-> int);
  call "mutate a key" (fun key -> key.weight <- key.weight +. 1.) (item @-> unit);
  call "fill" (fill Hashtbl.add) (tables @-> unit);
  call "fill keyed" (fill Keyed.add) (keyed_tables @-> unit);
  let compound = list (tuple3 (option string) (array float) (result int64 char)) in
  call "hash a compound" Hashtbl.seeded_hash_param (int @-> int @-> any_int @-> compound @-> int)
