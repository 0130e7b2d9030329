type (!'key, !'a) t
type statistics = {
  num_bindings : int;
  num_buckets : int;
  max_bucket_length : int;
  bucket_histogram : int array;
}

external hash : 'a -> int = "%hash"
val seeded_hash : int -> 'a -> int
val hash_param : int -> int -> 'a -> int
val seeded_hash_param : int -> int -> int -> 'a -> int
val create : ?random:bool -> int -> ('key, 'a) t
val randomize : unit -> unit
val is_randomized : unit -> bool
val rebuild : ?random:bool -> ('key, 'a) t -> ('key, 'a) t
val length : ('key, 'a) t -> int
val clear : ('key, 'a) t -> unit
val reset : ('key, 'a) t -> unit
val copy : ('key, 'a) t -> ('key, 'a) t
val add : ('key, 'a) t -> 'key -> 'a -> unit
val replace : ('key, 'a) t -> 'key -> 'a -> unit
val remove : ('key, 'a) t -> 'key -> unit
val mem : ('key, 'a) t -> 'key -> bool
val find : ('key, 'a) t -> 'key -> 'a
val find_opt : ('key, 'a) t -> 'key -> 'a option
val find_all : ('key, 'a) t -> 'key -> 'a list
val iter : ('key -> 'a -> unit) -> ('key, 'a) t -> unit
val fold : ('key -> 'a -> 'total -> 'total) -> ('key, 'a) t -> 'total -> 'total
val filter_map_inplace : ('key -> 'a -> 'a option) -> ('key, 'a) t -> unit
val stats : ('key, 'a) t -> statistics
val to_seq : ('key, 'a) t -> ('key * 'a) Seq.t
val to_seq_keys : ('key, 'a) t -> 'key Seq.t
val to_seq_values : ('key, 'a) t -> 'a Seq.t
val add_seq : ('key, 'a) t -> ('key * 'a) Seq.t -> unit
val replace_seq : ('key, 'a) t -> ('key * 'a) Seq.t -> unit
val of_seq : ('key * 'a) Seq.t -> ('key, 'a) t

module type HashedType = sig
  type t

  val equal : t -> t -> bool
  val hash : t -> int
end

module type S = sig
  type key
  type !'a t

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

module type SeededHashedType = sig
  type t

  val equal : t -> t -> bool
  val seeded_hash : int -> t -> int
end

module type SeededS = sig
  include S

  val create : ?random:bool -> int -> 'a t
end

module MakeSeeded (Key : SeededHashedType) : SeededS with type key = Key.t
module Make (Key : HashedType) : S with type key = Key.t
