(* Immutable maps as height-balanced trees, in which siblings differ by at most 2. Whatever combines or divides
   maps is built on `join`, after Blelloch, Ferizovic and Sun, "Just Join for Parallel Ordered Sets".

   `=`, `compare` and `Hashtbl.hash` see the trees, and callbacks see the order of the work. So the fields, the shapes
   and that order are all OCaml's. *)

module type OrderedType = sig
  type t

  val compare : t -> t -> int
end

module type S = sig
  type key
  type +!'a t

  val empty : 'a t
  val is_empty : 'a t -> bool
  val singleton : key -> 'a -> 'a t
  val add : key -> 'a -> 'a t -> 'a t
  val add_to_list : key -> 'a -> 'a list t -> 'a list t
  val update : key -> ('a option -> 'a option) -> 'a t -> 'a t
  val remove : key -> 'a t -> 'a t
  val mem : key -> 'a t -> bool
  val find : key -> 'a t -> 'a
  val find_opt : key -> 'a t -> 'a option
  val find_first : (key -> bool) -> 'a t -> key * 'a
  val find_first_opt : (key -> bool) -> 'a t -> (key * 'a) option
  val find_last : (key -> bool) -> 'a t -> key * 'a
  val find_last_opt : (key -> bool) -> 'a t -> (key * 'a) option
  val merge : (key -> 'a option -> 'b option -> 'c option) -> 'a t -> 'b t -> 'c t
  val union : (key -> 'a -> 'a -> 'a option) -> 'a t -> 'a t -> 'a t
  val cardinal : 'a t -> int
  val bindings : 'a t -> (key * 'a) list
  val min_binding : 'a t -> key * 'a
  val min_binding_opt : 'a t -> (key * 'a) option
  val max_binding : 'a t -> key * 'a
  val max_binding_opt : 'a t -> (key * 'a) option
  val choose : 'a t -> key * 'a
  val choose_opt : 'a t -> (key * 'a) option
  val iter : (key -> 'a -> unit) -> 'a t -> unit
  val fold : (key -> 'a -> 'total -> 'total) -> 'a t -> 'total -> 'total
  val map : ('a -> 'b) -> 'a t -> 'b t
  val mapi : (key -> 'a -> 'b) -> 'a t -> 'b t
  val filter : (key -> 'a -> bool) -> 'a t -> 'a t
  val filter_map : (key -> 'a -> 'b option) -> 'a t -> 'b t
  val partition : (key -> 'a -> bool) -> 'a t -> 'a t * 'a t
  val split : key -> 'a t -> 'a t * 'a option * 'a t
  val for_all : (key -> 'a -> bool) -> 'a t -> bool
  val exists : (key -> 'a -> bool) -> 'a t -> bool
  val equal : ('a -> 'a -> bool) -> 'a t -> 'a t -> bool
  val compare : ('a -> 'a -> int) -> 'a t -> 'a t -> int
  val of_list : (key * 'a) list -> 'a t
  val to_list : 'a t -> (key * 'a) list
  val to_seq : 'a t -> (key * 'a) Seq.t
  val to_rev_seq : 'a t -> (key * 'a) Seq.t
  val to_seq_from : key -> 'a t -> (key * 'a) Seq.t
  val add_seq : (key * 'a) Seq.t -> 'a t -> 'a t
  val of_seq : (key * 'a) Seq.t -> 'a t
end

module Make (Key : OrderedType) : S with type key = Key.t = struct
  type key = Key.t
  type 'a t = Empty | Node of { left : 'a t; key : key; value : 'a; right : 'a t; height : int }

  (* ---- Balancing ---- *)

  let height = function Empty -> 0 | Node node -> node.height
  let singleton key value = Node { left = Empty; key; value; right = Empty; height = 1 }

  let[@inline] node left key value right =
    Node { left; key; value; right; height = 1 + max (height left) (height right) }

  let rotate_right left key value right =
    match left with
    | Node { left = outer; key = k; value = v; right = Node inner; _ } when inner.height > height outer ->
        node (node outer k v inner.left) inner.key inner.value (node inner.right key value right)
    | Node child -> node child.left child.key child.value (node child.right key value right)
    | Empty -> node left key value right

  let rotate_left left key value right =
    match right with
    | Node { left = Node inner; key = k; value = v; right = outer; _ } when inner.height > height outer ->
        node (node left key value inner.left) inner.key inner.value (node inner.right k v outer)
    | Node child -> node (node left key value child.left) child.key child.value child.right
    | Empty -> node left key value right

  (* For sides whose heights differ by at most 3. *)
  let balance left key value right =
    let lean = height left - height right in
    if lean > 2 then rotate_right left key value right
    else if lean < -2 then rotate_left left key value right
    else node left key value right

  (* A tree with one side replaced. If that side's height is the same, the other is not fetched from memory. *)
  let[@inline] with_left tree left =
    match tree with
    | Node n when left != n.left ->
        if height left = height n.left then Node { n with left } else balance left n.key n.value n.right
    | _ -> tree

  let[@inline] with_right tree right =
    match tree with
    | Node n when right != n.right ->
        if height right = height n.right then Node { n with right } else balance n.left n.key n.value right
    | _ -> tree

  (* For sides of any heights. Beside an empty side, the key goes all the way down. *)
  let rec join left key value right =
    match (left, right) with
    | Empty, Node r -> balance (join Empty key value r.left) r.key r.value r.right
    | Node l, Empty -> balance l.left l.key l.value (join l.right key value Empty)
    | Node l, _ when l.height > height right + 2 ->
        balance l.left l.key l.value (join l.right key value right)
    | _, Node r when r.height > height left + 2 -> balance (join left key value r.left) r.key r.value r.right
    | _ -> node left key value right

  let rec leftmost = function Node { left = Node _ as left; _ } -> leftmost left | tree -> tree
  let rec rightmost = function Node { right = Node _ as right; _ } -> rightmost right | tree -> tree

  let rec remove_least = function
    | Empty -> Empty
    | Node { left = Empty; right; _ } -> right
    | Node n as tree -> with_left tree (remove_least n.left)

  (* Puts the least binding of the right side between the two, by `link`. *)
  let[@inline] bridge link left right =
    if left == Empty then right
    else
      match leftmost right with
      | Empty -> left
      | Node least -> link left least.key least.value (remove_least right)

  let concat left right = bridge join left right

  let join_optional left key value right =
    match value with Some value -> join left key value right | None -> concat left right

  (* ---- One key ---- *)

  let empty = Empty
  let is_empty tree = tree == Empty

  (* The subtree with this key at its root. *)
  let rec locate key = function
    | Empty -> Empty
    | Node n as tree ->
        let sign = Key.compare key n.key in
        if sign = 0 then tree else locate key (if sign < 0 then n.left else n.right)

  let[@inline] root_value = function Empty -> None | Node n -> Some n.value
  let mem key tree = locate key tree != Empty
  let find key tree = match locate key tree with Empty -> raise Not_found | Node n -> n.value
  let find_opt key tree = root_value (locate key tree)

  let rec add key value = function
    | Empty -> singleton key value
    | Node n as tree ->
        let sign = Key.compare key n.key in
        if sign < 0 then with_left tree (add key value n.left)
        else if sign > 0 then with_right tree (add key value n.right)
        else if value == n.value then tree
        else Node { n with key; value }

  let rec remove key = function
    | Empty -> Empty
    | Node n as tree ->
        let sign = Key.compare key n.key in
        if sign < 0 then with_left tree (remove key n.left)
        else if sign > 0 then with_right tree (remove key n.right)
        else bridge balance n.left n.right

  let rec update key f = function
    | Empty -> ( match f None with None -> Empty | Some value -> singleton key value)
    | Node n as tree -> (
        let sign = Key.compare key n.key in
        if sign < 0 then with_left tree (update key f n.left)
        else if sign > 0 then with_right tree (update key f n.right)
        else
          match f (Some n.value) with
          | None -> bridge balance n.left n.right
          | Some value -> if value == n.value then tree else Node { n with key; value })

  let add_to_list key x tree = update key (function None -> Some [ x ] | Some list -> Some (x :: list)) tree

  (* ---- The ends ---- *)

  let[@inline] root = function Empty -> raise Not_found | Node n -> (n.key, n.value)
  let[@inline] root_opt = function Empty -> None | Node n -> Some (n.key, n.value)

  let rec first_where holds best = function
    | Empty -> best
    | Node n as tree -> if holds n.key then first_where holds tree n.left else first_where holds best n.right

  let rec last_where holds best = function
    | Empty -> best
    | Node n as tree -> if holds n.key then last_where holds tree n.right else last_where holds best n.left

  let min_binding tree = root (leftmost tree)
  let min_binding_opt tree = root_opt (leftmost tree)
  let max_binding tree = root (rightmost tree)
  let max_binding_opt tree = root_opt (rightmost tree)
  let choose tree = min_binding tree
  let choose_opt tree = min_binding_opt tree
  let find_first holds tree = root (first_where holds Empty tree)
  let find_first_opt holds tree = root_opt (first_where holds Empty tree)
  let find_last holds tree = root (last_where holds Empty tree)
  let find_last_opt holds tree = root_opt (last_where holds Empty tree)

  (* ---- Traversal: in increasing order, but `for_all` and `exists` start at the root ---- *)

  let rec iter f = function Empty -> () | Node n -> iter f n.left; f n.key n.value; iter f n.right
  let rec cardinal = function Empty -> 0 | Node n -> cardinal n.left + 1 + cardinal n.right

  let rec fold f tree total =
    match tree with Empty -> total | Node n -> fold f n.right (f n.key n.value (fold f n.left total))

  let rec for_all holds = function
    | Empty -> true
    | Node n -> holds n.key n.value && for_all holds n.left && for_all holds n.right

  let rec exists holds = function
    | Empty -> false
    | Node n -> holds n.key n.value || exists holds n.left || exists holds n.right

  let rec mapi f = function
    | Empty -> Empty
    | Node n ->
        let left = mapi f n.left in
        let value = f n.key n.value in
        Node { left; key = n.key; value; right = mapi f n.right; height = n.height }

  let map f tree = mapi (fun _ value -> f value) tree

  let rec filter keep = function
    | Empty -> Empty
    | Node n as tree ->
        let left = filter keep n.left in
        let is_kept = keep n.key n.value in
        let right = filter keep n.right in
        if not is_kept then concat left right
        else if left == n.left && right == n.right then tree
        else join left n.key n.value right

  let rec filter_map f = function
    | Empty -> Empty
    | Node n ->
        let left = filter_map f n.left in
        let value = f n.key n.value in
        join_optional left n.key value (filter_map f n.right)

  let rec partition keep = function
    | Empty -> (Empty, Empty)
    | Node n ->
        let kept_left, other_left = partition keep n.left in
        let is_kept = keep n.key n.value in
        let kept_right, other_right = partition keep n.right in
        if is_kept then (join kept_left n.key n.value kept_right, concat other_left other_right)
        else (concat kept_left kept_right, join other_left n.key n.value other_right)

  (* ---- Two maps ---- *)

  let rec split key = function
    | Empty -> (Empty, None, Empty)
    | Node n ->
        let sign = Key.compare key n.key in
        if sign < 0 then
          let below, found, above = split key n.left in
          (below, found, join above n.key n.value n.right)
        else if sign > 0 then
          let below, found, above = split key n.right in
          (join n.left n.key n.value below, found, above)
        else (n.left, Some n.value, n.right)

  (* In these two, the taller tree's root splits the shorter one. `merge` goes in decreasing order. *)
  let rec merge f a b =
    match (a, b) with
    | Node n, _ when n.height >= height b ->
        let below, found, above = split n.key b in
        let right = merge f n.right above in
        let value = f n.key (Some n.value) found in
        join_optional (merge f n.left below) n.key value right
    | _, Node n ->
        let below, found, above = split n.key a in
        let right = merge f above n.right in
        let value = f n.key found (Some n.value) in
        join_optional (merge f below n.left) n.key value right
    | _, Empty -> Empty

  let rec union f a b =
    match (a, b) with
    | Empty, tree | tree, Empty -> tree
    | Node n, Node other when n.height >= other.height ->
        let below, found, above = split n.key b in
        let left = union f n.left below and right = union f n.right above in
        let value = match found with None -> Some n.value | Some value -> f n.key n.value value in
        join_optional left n.key value right
    | _, Node n ->
        let below, found, above = split n.key a in
        let left = union f below n.left and right = union f above n.right in
        let value = match found with None -> Some n.value | Some value -> f n.key value n.value in
        join_optional left n.key value right

  (* A cursor is a stack of nodes. Each is still to be visited, and then its far side. *)
  let rec descend_left tree cursor =
    match tree with Empty -> cursor | Node n -> descend_left n.left (tree :: cursor)

  let rec descend_right tree cursor =
    match tree with Empty -> cursor | Node n -> descend_right n.right (tree :: cursor)

  let rec compare_cursors order a b =
    match (a, b) with
    | Node x :: a, Node y :: b ->
        let sign = Key.compare x.key y.key in
        let sign = if sign <> 0 then sign else order x.value y.value in
        if sign <> 0 then sign else compare_cursors order (descend_left x.right a) (descend_left y.right b)
    | [], [] -> 0
    | [], _ -> -1
    | _ -> 1

  let compare order a b = compare_cursors order (descend_left a []) (descend_left b [])
  let equal same a b = compare (fun x y -> if same x y then 0 else 1) a b = 0

  (* ---- Lists and sequences ---- *)

  let rec bindings_onto list = function
    | Empty -> list
    | Node n -> bindings_onto ((n.key, n.value) :: bindings_onto list n.right) n.left

  let bindings tree = bindings_onto [] tree
  let to_list tree = bindings tree
  let rec add_list tree = function [] -> tree | (key, value) :: rest -> add_list (add key value tree) rest
  let of_list pairs = add_list Empty pairs
  let add_seq pairs tree = Seq.fold_left (fun tree (key, value) -> add key value tree) tree pairs
  let of_seq pairs = add_seq pairs Empty

  let rec upwards cursor () =
    match cursor with
    | Node n :: rest -> Seq.Cons ((n.key, n.value), upwards (descend_left n.right rest))
    | _ -> Seq.Nil

  let rec downwards cursor () =
    match cursor with
    | Node n :: rest -> Seq.Cons ((n.key, n.value), downwards (descend_right n.left rest))
    | _ -> Seq.Nil

  let rec descend_to key tree cursor =
    match tree with
    | Empty -> cursor
    | Node n ->
        let sign = Key.compare n.key key in
        if sign < 0 then descend_to key n.right cursor
        else if sign > 0 then descend_to key n.left (tree :: cursor)
        else tree :: cursor

  let to_seq tree = upwards (descend_left tree [])
  let to_rev_seq tree = downwards (descend_right tree [])
  let to_seq_from key tree = upwards (descend_to key tree [])
end
