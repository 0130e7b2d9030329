(* Hash tables with chained buckets. Their size, growth and bucket order are OCaml's, because programs print
   what they iterate over. *)

external hash : 'a -> int = "%hash"
external seeded_hash_param : int -> int -> int -> 'a -> int = "%seeded_hash"
let seeded_hash seed x = seeded_hash_param 10 100 seed x
let hash_param leaves queued x = seeded_hash_param leaves queued 0 x

(* The allocator rounds three words up to four, so a cell keeps its key's hash for free. A lookup then touches
   no key but the right one, and growing touches none. *)
type ('key, 'value) bucket =
  | Empty
  | Cell of { code : int; mutable next : ('key, 'value) bucket; mutable key : 'key; mutable value : 'value }

type ('key, 'value) t = {
  mutable buckets : ('key, 'value) bucket array; (* A power of two of them. *)
  mutable size : int;
  initial_buckets : int;
  mutable traversals : int; (* Under way. One that raised is counted for ever, which is harmless. *)
}

type statistics = {
  num_bindings : int;
  num_buckets : int;
  max_bucket_length : int;
  bucket_histogram : int array;
}

external bucket_count : 'a array -> int = "%length"
external get : 'a array -> int -> 'a = "%array_unsafe_get"
external set : 'a array -> int -> 'a -> unit = "%array_unsafe_set"

let index buckets code = code land (bucket_count buckets - 1)
let bucket table code = get table.buckets (index table.buckets code)

(* Makes `cell` follow `previous` in bucket i, or start that bucket if there is no previous cell. *)
let link buckets i previous cell =
  match previous with Empty -> set buckets i cell | Cell before -> before.next <- cell

let copy_cell = function
  | Empty -> Empty
  | Cell { code; key; value; _ } -> Cell { code; key; value; next = Empty }

(* Deals a bucket's cells, in order, to buckets i and i + half. If a traversal may be holding them, it
   deals copies. *)
let rec deal buckets i half copying last_low last_high = function
  | Empty ->
      link buckets i last_low Empty;
      link buckets (i + half) last_high Empty
  | Cell { code; next; _ } as original ->
      let cell = if copying then copy_cell original else original in
      if code land half = 0 then begin
        link buckets i last_low cell;
        deal buckets i half copying cell last_high next
      end
      else begin
        link buckets (i + half) last_high cell;
        deal buckets i half copying last_low cell next
      end

let[@inline never] grow table =
  let half = bucket_count table.buckets in
  let buckets = Array.make (2 * half) Empty in
  for i = 0 to half - 1 do deal buckets i half (table.traversals > 0) Empty Empty (get table.buckets i) done;
  table.buckets <- buckets

let insert table code key value =
  let buckets = table.buckets in
  let i = index buckets code in
  set buckets i (Cell { code; key; value; next = get buckets i });
  table.size <- table.size + 1;
  if table.size > 2 * bucket_count buckets then grow table

(* ---- What needs no hash function ---- *)

module Miser_any_key = struct
  let rec power_of_two_from n size = if n >= size || n >= 1 lsl 53 then n else power_of_two_from (2 * n) size

  let create size =
    let initial_buckets = power_of_two_from 16 size in
    { buckets = Array.make initial_buckets Empty; size = 0; initial_buckets; traversals = 0 }

  let length table = table.size

  let clear table =
    if table.size > 0 then Array.fill table.buckets 0 (bucket_count table.buckets) Empty;
    table.size <- 0

  let reset table =
    if bucket_count table.buckets > table.initial_buckets then begin
      table.buckets <- Array.make table.initial_buckets Empty;
      table.size <- 0
    end
    else clear table

  let rec copy_bucket = function Empty -> Empty | Cell cell -> Cell { cell with next = copy_bucket cell.next }
  let copy table = { table with buckets = Array.map copy_bucket table.buckets; traversals = 0 }

  let rec fold_bucket f total = function
    | Empty -> total
    | Cell { key; value; next; _ } -> fold_bucket f (f key value total) next

  let fold f table initial =
    let buckets = table.buckets and total = ref initial in
    table.traversals <- table.traversals + 1;
    for i = 0 to bucket_count buckets - 1 do total := fold_bucket f !total (get buckets i) done;
    table.traversals <- table.traversals - 1;
    !total

  let iter f table = fold (fun key value () -> f key value) table ()

  let rec filter_map_bucket f table buckets i last_kept = function
    | Empty -> link buckets i last_kept Empty
    | Cell cell as current -> (
        match f cell.key cell.value with
        | None ->
            table.size <- table.size - 1;
            filter_map_bucket f table buckets i last_kept cell.next
        | Some value ->
            cell.value <- value;
            link buckets i last_kept current;
            filter_map_bucket f table buckets i current cell.next)

  let filter_map_inplace f table =
    let buckets = table.buckets in
    table.traversals <- table.traversals + 1;
    for i = 0 to bucket_count buckets - 1 do filter_map_bucket f table buckets i Empty (get buckets i) done;
    table.traversals <- table.traversals - 1

  let to_seq table =
    let buckets = table.buckets in
    let rec from i bucket () =
      match bucket with
      | Cell { key; value; next; _ } -> Seq.Cons ((key, value), from i next)
      | Empty -> if i = bucket_count buckets then Seq.Nil else from (i + 1) (get buckets i) ()
    in
    from 0 Empty

  let to_seq_keys table = Seq.map fst (to_seq table)
  let to_seq_values table = Seq.map snd (to_seq table)

  let stats table =
    let lengths = Array.map (fun bucket -> fold_bucket (fun _ _ count -> count + 1) 0 bucket) table.buckets in
    let max_bucket_length = Array.fold_left max 0 lengths in
    let bucket_histogram = Array.make (max_bucket_length + 1) 0 in
    Array.iter (fun length -> bucket_histogram.(length) <- bucket_histogram.(length) + 1) lengths;
    { num_bindings = table.size; num_buckets = bucket_count lengths; max_bucket_length; bucket_histogram }
end

(* ---- What does ---- *)

(* The key type has a parameter so that this serves both the polymorphic tables and Make. *)
module Miser_keyed (Key : sig
  type 'a t

  val equal : 'a t -> 'a t -> bool
  val hash : 'a t -> int
end) =
struct
  include Miser_any_key

  (* The rest of the bucket, from the first cell with this key. *)
  let rec search code key = function
    | Cell cell when not (cell.code = code && Key.equal key cell.key) -> search code key cell.next
    | found -> found

  let lookup table key =
    let code = Key.hash key in
    search code key (bucket table code)

  let mem table key = lookup table key != Empty
  let find table key = match lookup table key with Empty -> raise Not_found | Cell cell -> cell.value
  let find_opt table key = match lookup table key with Empty -> None | Cell cell -> Some cell.value

  let rec values key = function
    | Empty -> []
    | Cell cell -> cell.value :: values key (search cell.code key cell.next)

  let find_all table key = values key (lookup table key)
  let add table key value = insert table (Key.hash key) key value

  let replace table key value =
    let code = Key.hash key in
    match search code key (bucket table code) with
    | Empty -> insert table code key value
    | Cell cell ->
        cell.key <- key;
        cell.value <- value

  let rec unlink table code key previous = function
    | Empty -> ()
    | Cell cell when cell.code = code && Key.equal key cell.key ->
        link table.buckets (index table.buckets code) previous cell.next;
        table.size <- table.size - 1
    | Cell cell as current -> unlink table code key current cell.next

  let remove table key =
    let code = Key.hash key in
    unlink table code key Empty (bucket table code)

  let add_seq table pairs = Seq.iter (fun (key, value) -> add table key value) pairs
  let replace_seq table pairs = Seq.iter (fun (key, value) -> replace table key value) pairs

  let of_seq pairs =
    let table = create 16 in
    replace_seq table pairs;
    table
end

include Miser_keyed (struct
  type 'a t = 'a

  let equal a b = compare a b = 0
  let hash key = hash key
end)

(* A random order is any order, so the usual one will do. *)
let create ?random:(_ : bool option) size = create size

module type HashedType = sig
  type t

  val equal : t -> t -> bool
  val hash : t -> int
end

module type S = sig
  type key
  type 'a t

  val create : int -> 'a t
  val length : 'a t -> int
  val clear : 'a t -> unit
  val reset : 'a t -> unit
  val copy : 'a t -> 'a t
  val add : 'a t -> key -> 'a -> unit
  val replace : 'a t -> key -> 'a -> unit
  val remove : 'a t -> key -> unit
  val mem : 'a t -> key -> bool
  val find : 'a t -> key -> 'a
  val find_opt : 'a t -> key -> 'a option
  val find_all : 'a t -> key -> 'a list
  val iter : (key -> 'a -> unit) -> 'a t -> unit
  val fold : (key -> 'a -> 'total -> 'total) -> 'a t -> 'total -> 'total
  val filter_map_inplace : (key -> 'a -> 'a option) -> 'a t -> unit
  val stats : 'a t -> statistics
  val to_seq : 'a t -> (key * 'a) Seq.t
  val to_seq_keys : 'a t -> key Seq.t
  val to_seq_values : 'a t -> 'a Seq.t
  val add_seq : 'a t -> (key * 'a) Seq.t -> unit
  val replace_seq : 'a t -> (key * 'a) Seq.t -> unit
  val of_seq : (key * 'a) Seq.t -> 'a t
end

module Make (Key : HashedType) = struct
  type key = Key.t
  type nonrec 'a t = (key, 'a) t

  include Miser_keyed (struct
    type 'a t = Key.t

    let equal a b = Key.equal a b
    let hash key = Key.hash key
  end)
end
