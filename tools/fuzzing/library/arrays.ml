(* fuzz: Array ArrayLabels *)
(* skip: ArrayLabels.unsafe_get ArrayLabels.unsafe_set ArrayLabels.create_float ArrayLabels.make_matrix
   ArrayLabels.init_matrix ArrayLabels.split ArrayLabels.combine *)

let arrays = pool ~has_identity:(fun a -> Array.length a > 0) (array item).draw (array item).show
let side = between (-1) 4

let () =
  call "Array.unsafe_get" (fun a i -> if i < Array.length a then Some (Array.unsafe_get a i) else None)
    (arrays @-> between 0 5 @-> option item);
  call "Array.unsafe_set" (fun a i x -> if i < Array.length a then Array.unsafe_set a i x)
    (arrays @-> between 0 5 @-> item @-> unit);
  call "Array.create_float" (fun count -> Array.length (Array.create_float count)) (int @-> int);
  call "Array.make_matrix" Array.make_matrix (side @-> side @-> item @-> array arrays);
  call "Array.init_matrix" Array.init_matrix (side @-> side @-> (int @-> int @-> item) @-> array arrays);
  call "Array.split" Array.split (array (tuple2 item item) @-> tuple2 arrays arrays);
  call "Array.combine" Array.combine (arrays @-> arrays @-> array (tuple2 item item));
  call "shuffle in range" (Array.shuffle ~rand:(fun bound -> say_int bound; below bound)) (arrays @-> unit);
  call "sort by key" (Array.sort (fun a b -> compare a.key b.key)) (arrays @-> unit);
  call "sort integers" (fun a -> Array.sort compare a; a) (array any_int @-> array any_int);
  call "sort floats" (fun a -> Array.sort compare a; a) (array float @-> array float);
  structural arrays

let array (_ : item kind) = arrays
