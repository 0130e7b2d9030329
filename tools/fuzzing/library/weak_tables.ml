(* fuzz: Weak Weak_set Keyed *)
(* covers: Ephemeron *)
(* skip: Weak_set.stats Keyed.stats Keyed.stats_alive *)

(* Every key is one of `items`, which never die. The order of a weak set is not promised, and nor are its buckets. *)
module Key = struct
  type t = item

  let equal a b = a.key = b.key
  let hash x = x.key mod 7
end

module Weak_set = Weak.Make (Key)
module Keyed = Ephemeron.K1.Make (Key)
module Pairs = Ephemeron.K2.Make (Key) (Key)
module Rows = Ephemeron.Kn.Make (Key)

let int = drawn_by (fun () -> int.draw () mod 1000) int
let few = List.init 5 (Array.get items)
let slots = pool (fun () -> Weak.create (size ())) (fun a -> for i = 0 to Weak.length a - 1 do (option item).show (Weak.get a i) done)
let weak_t (_ : item kind) = slots
let buckets : (item, item) Ephemeron.K1.Bucket.t kind =
  pool Ephemeron.K1.Bucket.make (fun bucket -> say_int (Ephemeron.K1.Bucket.length bucket))
let sorted_keys xs = List.sort compare (List.map (fun x -> x.key) xs)
let weak_set_t = pool (fun () -> Weak_set.create (size ())) (fun set -> (list int).show (sorted_keys (Weak_set.fold List.cons set [])))

(* Which of two equal members is found is not promised either. *)
let weak_set_data = kind (fun () -> items.((item.draw ()).key)) item.show
let tables = pool (fun () -> Keyed.create (size ())) (fun table -> List.iter (fun key -> (list item).show (Keyed.find_all table key)) few)
let keyed_t (_ : item kind) = tables
let keyed_key = item
let pairs = pool (fun () -> Pairs.create 1) (fun table -> say_int (Pairs.length table))
let rows = pool (fun () -> Rows.create 1) (fun table -> say_int (Rows.length table))

let () =
  let near = drawn_by (fun () -> items.(below 2 + (keys * below 2))) item in
  let pair = tuple2 near near and row = drawn_by (fun () -> Array.of_list (several (below 3) near.draw)) (array item) in
  call "Weak.get_copy" (fun a i -> Option.map (fun x -> x.key) (Weak.get_copy a i)) (slots @-> int @-> option int);
  call "Weak_set.iter" (fun set -> let sum = ref 0 in Weak_set.iter (fun x -> sum := !sum + x.key) set; !sum) (weak_set_t @-> int);
  call "Weak_set.fold" (fun set -> Weak_set.fold (fun x sum -> x.key + sum) set 0) (weak_set_t @-> int);
  (* OCaml's copy shares its ephemerons, so that `replace` in one table changes the other. *)
  call "Keyed.copy" (fun table -> Keyed.find_all (Keyed.copy table)) (tables @-> item @-> list item);
  call "Bucket.add" Ephemeron.K1.Bucket.add (buckets @-> near @-> item @-> unit);
  call "Bucket.remove" Ephemeron.K1.Bucket.remove (buckets @-> near @-> unit);
  call "Bucket.find" Ephemeron.K1.Bucket.find (buckets @-> near @-> option item);
  call "Bucket.clear" Ephemeron.K1.Bucket.clear (buckets @-> unit);
  call "K1.query" (fun a b -> Ephemeron.K1.(query (make a 1) b)) (near @-> near @-> option int);
  call "Pairs.add" Pairs.add (pairs @-> pair @-> item @-> unit);
  call "Pairs.replace" Pairs.replace (pairs @-> pair @-> item @-> unit);
  call "Pairs.remove" Pairs.remove (pairs @-> pair @-> unit);
  call "Pairs.find_all" Pairs.find_all (pairs @-> pair @-> list item);
  call "Rows.add" Rows.add (rows @-> row @-> item @-> unit);
  call "Rows.replace" Rows.replace (rows @-> row @-> item @-> unit);
  call "Rows.remove" Rows.remove (rows @-> row @-> unit);
  call "Rows.find_all" Rows.find_all (rows @-> row @-> list item);
  call "K2.query" (fun (a, b) (c, d) -> Ephemeron.K2.(query (make a b a) c d)) (pair @-> pair @-> option item);
  call "Kn.query" (fun a b -> Ephemeron.Kn.(query (make a 1) b)) (row @-> row @-> option int)
