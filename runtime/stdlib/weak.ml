(* Arrays and sets that do not keep their items alive. *)

type 'a t = Slots of bytes [@@unboxed] (* An abbreviation would not be injective. *)

open struct
  external store : bytes -> int -> 'a option -> unit = "miser_weak_set"
  external load : bytes -> int -> 'a option = "miser_weak_get"
  external shallow_copy : 'a -> 'a = "miser_shallow_copy"
  let store (Slots slots) i item = store slots i item
  let load (Slots slots) i = load slots i
  let slot_size = 16
end

let create count =
  if count < 0 || count > Sys.max_string_length / slot_size then invalid_arg "Weak.create";
  Slots (Bytes.make (count * slot_size) '\000')

let length (Slots slots) = Bytes.length slots / slot_size
let check_range name slots start count = if start < 0 || count < 0 || start > length slots - count then invalid_arg name
let get_as name slots i = check_range name slots i 1; load slots i
let get slots i = get_as "Weak.get" slots i
let get_copy slots i = Option.map shallow_copy (get_as "Weak.get_copy" slots i)
let check slots i = Option.is_some (get_as "Weak.check" slots i)
let set slots i item = check_range "Weak.set" slots i 1; store slots i item
let fill slots start count item = check_range "Weak.fill" slots start count; for i = start to start + count - 1 do store slots i item done

let blit source source_start target target_start count =
  check_range "Weak.blit" source source_start count;
  check_range "Weak.blit" target target_start count;
  Array.iteri (fun i -> store target (target_start + i)) (Array.init count (fun i -> load source (source_start + i)))

module type S = sig
  type data
  type t

  val create : int -> t
  val clear : t -> unit
  val merge : t -> data -> data
  val add : t -> data -> unit
  val remove : t -> data -> unit
  val find : t -> data -> data
  val find_opt : t -> data -> data option
  val find_all : t -> data -> data list
  val mem : t -> data -> bool
  val iter : (data -> unit) -> t -> unit
  val fold : (data -> 'total -> 'total) -> t -> 'total -> 'total
  val count : t -> int
  val stats : t -> int * int * int * int * int * int
end

module Make (Item : Hashtbl.HashedType) = struct
  module Table = Miser_weak_table

  type data = Item.t
  type nonrec t = data t Table.t

  let item_of slot : data option = load slot 0
  let twin item slot = match item_of slot with Some other as found when Item.equal other item -> found | _ -> None
  let add set item = let slot = create 1 in store slot 0 (Some item); Table.add set (Item.hash item) slot
  let create size = Table.create ~is_alive:(fun slot -> check slot 0) size
  let clear = Table.clear
  let remove set item = Table.remove set (Item.hash item) (fun slot -> Option.is_some (twin item slot))
  let find_all set item = Table.filter_map set (Item.hash item) (twin item)
  let find_opt set item = Table.find_map set (Item.hash item) (twin item)
  let find set item = match find_opt set item with Some found -> found | None -> raise Not_found
  let mem set item = Option.is_some (find_opt set item)
  let merge set item = match find_opt set item with Some found -> found | None -> add set item; item
  let fold f set initial = Table.fold (fun slot total -> match item_of slot with Some x -> f x total | None -> total) set initial
  let iter f set = fold (fun x () -> f x) set ()
  let count set = fold (fun _ total -> total + 1) set 0

  let stats set =
    let sizes = Table.bucket_sizes set in
    let last = Array.length sizes - 1 in
    Array.sort Int.compare sizes;
    (last + 1, count set, Array.fold_left ( + ) 0 sizes, sizes.(0), sizes.((last + 1) / 2), sizes.(last))
end
