(* Hashtbl, Map and Set, with labelled arguments. The types are those of the plain modules. *)

module Hashtbl = struct
  include Hashtbl

  let add table ~key ~data = add table key data
  let replace table ~key ~data = replace table key data
  let iter ~f table = iter (fun key data -> f ~key ~data) table
  let filter_map_inplace ~f table = filter_map_inplace (fun key data -> f ~key ~data) table
  let fold ~f table ~init = fold (fun key data -> f ~key ~data) table init

  module type S = sig
    include S

    val add : 'a t -> key:key -> data:'a -> unit
    val replace : 'a t -> key:key -> data:'a -> unit
    val iter : f:(key:key -> data:'a -> unit) -> 'a t -> unit
    val filter_map_inplace : f:(key:key -> data:'a -> 'a option) -> 'a t -> unit
    val fold : f:(key:key -> data:'a -> 'acc -> 'acc) -> 'a t -> init:'acc -> 'acc
  end

  module type SeededS = sig
    include S

    val create : ?random:bool -> int -> 'a t
  end

  open struct
    module Labelled (Table : Hashtbl.S) = struct
      include Table

      let add table ~key ~data = add table key data
      let replace table ~key ~data = replace table key data
      let iter ~f table = iter (fun key data -> f ~key ~data) table
      let filter_map_inplace ~f table = filter_map_inplace (fun key data -> f ~key ~data) table
      let fold ~f table ~init = fold (fun key data -> f ~key ~data) table init
    end
  end

  module Make (Key : HashedType) : S with type key = Key.t and type 'a t = 'a Hashtbl.Make(Key).t =
    Labelled (Hashtbl.Make (Key))

  module MakeSeeded (Key : SeededHashedType) : SeededS with type key = Key.t and type 'a t = 'a Hashtbl.MakeSeeded(Key).t =
  struct
    module Plain = Hashtbl.MakeSeeded (Key)
    include Labelled (struct include Plain let create size = create size end)

    let create = Plain.create
  end
end

module Map = struct
  module type OrderedType = Map.OrderedType

  module type S = sig
    include Map.S

    val add : key:key -> data:'a -> 'a t -> 'a t
    val add_to_list : key:key -> data:'a -> 'a list t -> 'a list t
    val update : key:key -> f:('a option -> 'a option) -> 'a t -> 'a t
    val merge : f:(key -> 'a option -> 'b option -> 'c option) -> 'a t -> 'b t -> 'c t
    val union : f:(key -> 'a -> 'a -> 'a option) -> 'a t -> 'a t -> 'a t
    val find_first : f:(key -> bool) -> 'a t -> key * 'a
    val find_first_opt : f:(key -> bool) -> 'a t -> (key * 'a) option
    val find_last : f:(key -> bool) -> 'a t -> key * 'a
    val find_last_opt : f:(key -> bool) -> 'a t -> (key * 'a) option
    val iter : f:(key:key -> data:'a -> unit) -> 'a t -> unit
    val fold : f:(key:key -> data:'a -> 'acc -> 'acc) -> 'a t -> init:'acc -> 'acc
    val map : f:('a -> 'b) -> 'a t -> 'b t
    val mapi : f:(key -> 'a -> 'b) -> 'a t -> 'b t
    val filter : f:(key -> 'a -> bool) -> 'a t -> 'a t
    val filter_map : f:(key -> 'a -> 'b option) -> 'a t -> 'b t
    val partition : f:(key -> 'a -> bool) -> 'a t -> 'a t * 'a t
    val equal : cmp:('a -> 'a -> bool) -> 'a t -> 'a t -> bool
    val compare : cmp:('a -> 'a -> int) -> 'a t -> 'a t -> int
    val for_all : f:(key -> 'a -> bool) -> 'a t -> bool
    val exists : f:(key -> 'a -> bool) -> 'a t -> bool
  end

  module Make (Key : OrderedType) : S with type key = Key.t and type 'a t = 'a Map.Make(Key).t = struct
    include Map.Make (Key)

    let add ~key ~data tree = add key data tree
    let add_to_list ~key ~data tree = add_to_list key data tree
    let update ~key ~f tree = update key f tree
    let merge ~f a b = merge f a b
    let union ~f a b = union f a b
    let find_first ~f tree = find_first f tree
    let find_first_opt ~f tree = find_first_opt f tree
    let find_last ~f tree = find_last f tree
    let find_last_opt ~f tree = find_last_opt f tree
    let iter ~f tree = iter (fun key data -> f ~key ~data) tree
    let fold ~f tree ~init = fold (fun key data -> f ~key ~data) tree init
    let map ~f tree = map f tree
    let mapi ~f tree = mapi f tree
    let filter ~f tree = filter f tree
    let filter_map ~f tree = filter_map f tree
    let partition ~f tree = partition f tree
    let equal ~cmp a b = equal cmp a b
    let compare ~cmp a b = compare cmp a b
    let for_all ~f tree = for_all f tree
    let exists ~f tree = exists f tree
  end
end

module Set = struct
  module type OrderedType = Set.OrderedType

  module type S = sig
    include Set.S

    val find_first : f:(elt -> bool) -> t -> elt
    val find_first_opt : f:(elt -> bool) -> t -> elt option
    val find_last : f:(elt -> bool) -> t -> elt
    val find_last_opt : f:(elt -> bool) -> t -> elt option
    val iter : f:(elt -> unit) -> t -> unit
    val fold : f:(elt -> 'acc -> 'acc) -> t -> init:'acc -> 'acc
    val map : f:(elt -> elt) -> t -> t
    val filter : f:(elt -> bool) -> t -> t
    val filter_map : f:(elt -> elt option) -> t -> t
    val partition : f:(elt -> bool) -> t -> t * t
    val for_all : f:(elt -> bool) -> t -> bool
    val exists : f:(elt -> bool) -> t -> bool
  end

  module Make (Item : OrderedType) : S with type elt = Item.t and type t = Set.Make(Item).t = struct
    include Set.Make (Item)

    let find_first ~f set = find_first f set
    let find_first_opt ~f set = find_first_opt f set
    let find_last ~f set = find_last f set
    let find_last_opt ~f set = find_last_opt f set
    let iter ~f set = iter f set
    let fold ~f set ~init = fold f set init
    let map ~f set = map f set
    let filter ~f set = filter f set
    let filter_map ~f set = filter_map f set
    let partition ~f set = partition f set
    let for_all ~f set = for_all f set
    let exists ~f set = exists f set
  end
end
