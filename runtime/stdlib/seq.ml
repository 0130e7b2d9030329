(* Sequences: lists whose cells are computed on demand, and again at each traversal. *)

type 'a t = unit -> 'a node
and +'a node = Nil | Cons of 'a * 'a t

(* ---- Making ---- *)

let empty () = Nil
let return x () = Cons (x, empty)
let cons x rest () = Cons (x, rest)
let rec unfold step seed () = match step seed with None -> Nil | Some (x, seed) -> Cons (x, unfold step seed)
let rec repeat x () = Cons (x, repeat x)
let rec forever f () = Cons (f (), forever f)
let rec ints n () = Cons (n, ints (n + 1))

let rec append front back () =
  match front () with Nil -> back () | Cons (x, rest) -> Cons (x, append rest back)

let init count f =
  if count < 0 then invalid_arg "Seq.init";
  let rec from i () = if i < count then Cons (f i, from (i + 1)) else Nil in
  from 0

let iterate f first =
  let rec after x () =
    let next = f x in
    Cons (next, after next)
  in
  cons first (after first)

let cycle items () =
  let rec again () = append items again () in
  match items () with Nil -> Nil | Cons (x, rest) -> Cons (x, append rest again)

(* ---- Consuming ---- *)

let is_empty items = match items () with Nil -> true | Cons _ -> false
let uncons items = match items () with Nil -> None | Cons (x, rest) -> Some (x, rest)
let rec iter (f : 'a -> unit) items = match items () with Nil -> () | Cons (x, rest) -> f x; iter f rest

let rec fold_left f total items =
  match items () with Nil -> total | Cons (x, rest) -> fold_left f (f total x) rest

let length items = fold_left (fun count _ -> count + 1) 0 items
let iteri (f : int -> 'a -> unit) items = ignore (fold_left (fun i x -> f i x; i + 1) 0 items)
let fold_lefti f total items = fst (fold_left (fun (total, i) x -> (f total i x, i + 1)) (total, 0) items)

let rec for_all holds items =
  match items () with Nil -> true | Cons (x, rest) -> holds x && for_all holds rest

let rec exists holds items = match items () with Nil -> false | Cons (x, rest) -> holds x || exists holds rest

let rec find holds items =
  match items () with Nil -> None | Cons (x, rest) -> if holds x then Some x else find holds rest

let find_mapi f items =
  let rec from i items =
    match items () with
    | Nil -> None
    | Cons (x, rest) -> ( match f i x with None -> from (i + 1) rest | found -> found)
  in
  from 0 items

let find_map f items = find_mapi (fun _ x -> f x) items
let find_index holds items = find_mapi (fun i x -> if holds x then Some i else None) items

(* ---- Transforming ---- *)

let rec map f items () = match items () with Nil -> Nil | Cons (x, rest) -> Cons (f x, map f rest)

let mapi f items =
  let rec from i items () =
    match items () with Nil -> Nil | Cons (x, rest) -> Cons (f i x, from (i + 1) rest)
  in
  from 0 items

let rec filter keep items () =
  match items () with
  | Nil -> Nil
  | Cons (x, rest) -> if keep x then Cons (x, filter keep rest) else filter keep rest ()

let rec filter_map f items () =
  match items () with
  | Nil -> Nil
  | Cons (x, rest) -> ( match f x with None -> filter_map f rest () | Some y -> Cons (y, filter_map f rest))

let rec flat_map f items () =
  match items () with Nil -> Nil | Cons (x, rest) -> append (f x) (flat_map f rest) ()

let concat_map f items = flat_map f items
let concat parts = flat_map (fun part -> part) parts

let scan f initial items =
  let rec after total items () =
    match items () with
    | Nil -> Nil
    | Cons (x, rest) ->
        let total = f total x in
        Cons (total, after total rest)
  in
  cons initial (after initial items)

let rec take count items =
  if count < 0 then invalid_arg "Seq.take";
  if count = 0 then empty
  else fun () -> match items () with Nil -> Nil | Cons (x, rest) -> Cons (x, take (count - 1) rest)

let drop count items =
  if count < 0 then invalid_arg "Seq.drop";
  let rec skip count items =
    match items () with Cons (_, rest) when count > 0 -> skip (count - 1) rest | node -> node
  in
  if count = 0 then items else fun () -> skip count items

let rec take_while keep items () =
  match items () with Cons (x, rest) when keep x -> Cons (x, take_while keep rest) | _ -> Nil

let rec drop_while unwanted items () =
  match items () with Cons (x, rest) when unwanted x -> drop_while unwanted rest () | node -> node

let rec group same items () =
  match items () with
  | Nil -> Nil
  | Cons (x, rest) -> Cons (cons x (take_while (same x) rest), group same (drop_while (same x) rest))

let rec memoize items =
  let node = lazy (match items () with Nil -> Nil | Cons (x, rest) -> Cons (x, memoize rest)) in
  fun () -> Lazy.force node

exception Forced_twice

let rec once items =
  let is_forced = ref false in
  fun () ->
    if !is_forced then raise Forced_twice;
    is_forced := true;
    match items () with Nil -> Nil | Cons (x, rest) -> Cons (x, once rest)

let partition keep items = (filter keep items, filter (fun x -> not (keep x)) items)

let partition_map f items =
  (filter_map (fun x -> Either.find_left (f x)) items, filter_map (fun x -> Either.find_right (f x)) items)

let of_dispenser next =
  let rec items () = match next () with None -> Nil | Some x -> Cons (x, items) in
  items

let to_dispenser items =
  let remaining = ref items in
  fun () -> match !remaining () with Nil -> None | Cons (x, rest) -> remaining := rest; Some x

(* ---- Two sequences at once ---- *)

let rec map2 f a b () =
  match a () with
  | Nil -> Nil
  | Cons (x, a) -> ( match b () with Nil -> Nil | Cons (y, b) -> Cons (f x y, map2 f a b))

let zip a b = map2 (fun x y -> (x, y)) a b
let unzip pairs = (map fst pairs, map snd pairs)
let split pairs = unzip pairs
let iter2 (f : 'a -> 'b -> unit) a b = iter (fun (x, y) -> f x y) (zip a b)
let fold_left2 f total a b = fold_left (fun total (x, y) -> f total x y) total (zip a b)
let for_all2 holds a b = for_all (fun (x, y) -> holds x y) (zip a b)
let exists2 holds a b = exists (fun (x, y) -> holds x y) (zip a b)
let rec interleave a b () = match a () with Nil -> b () | Cons (x, a) -> Cons (x, interleave b a)

let rec equal same a b =
  match (a (), b ()) with
  | Nil, Nil -> true
  | Cons (x, a), Cons (y, b) -> same x y && equal same a b
  | _ -> false

let rec compare order a b =
  match (a (), b ()) with
  | Nil, Nil -> 0
  | Nil, _ -> -1
  | _, Nil -> 1
  | Cons (x, a), Cons (y, b) ->
      let sign = order x y in
      if sign <> 0 then sign else compare order a b

let sorted_merge order a b =
  let rec merge a b =
    match (a, b) with
    | Nil, node | node, Nil -> node
    | Cons (x, more_a), Cons (y, more_b) ->
        if order x y <= 0 then Cons (x, fun () -> merge (more_a ()) b)
        else Cons (y, fun () -> merge a (more_b ()))
  in
  fun () ->
    let first = a () in
    merge first (b ())

open struct
  let heads_and_tails rows = unzip (filter_map uncons rows)
end

(* The rows may be infinitely many, and infinitely long. OCaml demands them once more at the end. *)
let rec transpose rows () =
  let heads, tails = heads_and_tails rows in
  if is_empty heads then (ignore (tails ()); Nil) else Cons (heads, transpose tails)

(* Goes along the diagonals, so that every pair comes in the end even if both sequences are infinite. *)
let map_product f a b =
  let rec diagonals started rows () =
    match rows () with
    | Nil -> transpose started ()
    | Cons (row, rows) -> (
        let heads, tails = heads_and_tails started in
        match row () with
        | Nil -> Cons (heads, diagonals tails rows)
        | Cons (head, tail) -> Cons (cons head heads, diagonals (cons tail tails) rows))
  in
  concat (diagonals empty (map (fun x -> map (fun y -> f x y) b) a))

let product a b = map_product (fun x y -> (x, y)) a b
