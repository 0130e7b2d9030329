(* Immutable sets. These are Map's trees without the values, which makes a node 32 bytes and not 48. Their
   shapes, and the order of comparisons, are OCaml's too. *)

module type OrderedType = sig
  type t

  val compare : t -> t -> int
end

module type S = sig
  type elt
  type t

  val empty : t
  val is_empty : t -> bool
  val singleton : elt -> t
  val add : elt -> t -> t
  val remove : elt -> t -> t
  val mem : elt -> t -> bool
  val find : elt -> t -> elt
  val find_opt : elt -> t -> elt option
  val find_first : (elt -> bool) -> t -> elt
  val find_first_opt : (elt -> bool) -> t -> elt option
  val find_last : (elt -> bool) -> t -> elt
  val find_last_opt : (elt -> bool) -> t -> elt option
  val union : t -> t -> t
  val inter : t -> t -> t
  val diff : t -> t -> t
  val disjoint : t -> t -> bool
  val subset : t -> t -> bool
  val cardinal : t -> int
  val elements : t -> elt list
  val min_elt : t -> elt
  val min_elt_opt : t -> elt option
  val max_elt : t -> elt
  val max_elt_opt : t -> elt option
  val choose : t -> elt
  val choose_opt : t -> elt option
  val iter : (elt -> unit) -> t -> unit
  val fold : (elt -> 'total -> 'total) -> t -> 'total -> 'total
  val map : (elt -> elt) -> t -> t
  val filter : (elt -> bool) -> t -> t
  val filter_map : (elt -> elt option) -> t -> t
  val partition : (elt -> bool) -> t -> t * t
  val split : elt -> t -> t * bool * t
  val for_all : (elt -> bool) -> t -> bool
  val exists : (elt -> bool) -> t -> bool
  val equal : t -> t -> bool
  val compare : t -> t -> int
  val of_list : elt list -> t
  val to_list : t -> elt list
  val to_seq : t -> elt Seq.t
  val to_rev_seq : t -> elt Seq.t
  val to_seq_from : elt -> t -> elt Seq.t
  val add_seq : elt Seq.t -> t -> t
  val of_seq : elt Seq.t -> t
end

module Make (Item : OrderedType) : S with type elt = Item.t = struct
  type elt = Item.t
  type t = Empty | Node of { left : t; item : elt; right : t; height : int }

  (* ---- Balancing ---- *)

  let height = function Empty -> 0 | Node node -> node.height
  let singleton item = Node { left = Empty; item; right = Empty; height = 1 }
  let[@inline] node left item right = Node { left; item; right; height = 1 + max (height left) (height right) }

  let rotate_right left item right =
    match left with
    | Node { left = outer; item = x; right = Node inner; _ } when inner.height > height outer ->
        node (node outer x inner.left) inner.item (node inner.right item right)
    | Node child -> node child.left child.item (node child.right item right)
    | Empty -> node left item right

  let rotate_left left item right =
    match right with
    | Node { left = Node inner; item = x; right = outer; _ } when inner.height > height outer ->
        node (node left item inner.left) inner.item (node inner.right x outer)
    | Node child -> node (node left item child.left) child.item child.right
    | Empty -> node left item right

  (* For sides whose heights differ by at most 3. *)
  let balance left item right =
    let lean = height left - height right in
    if lean > 2 then rotate_right left item right
    else if lean < -2 then rotate_left left item right
    else node left item right

  (* A tree with one side replaced. If that side's height is the same, the other is not fetched from memory. *)
  let[@inline] with_left tree left =
    match tree with
    | Node n when left != n.left ->
        if height left = height n.left then Node { n with left } else balance left n.item n.right
    | _ -> tree

  let[@inline] with_right tree right =
    match tree with
    | Node n when right != n.right ->
        if height right = height n.right then Node { n with right } else balance n.left n.item right
    | _ -> tree

  (* For sides of any heights. Beside an empty side, the item goes all the way down. *)
  let rec join left item right =
    match (left, right) with
    | Empty, Node r -> balance (join Empty item r.left) r.item r.right
    | Node l, Empty -> balance l.left l.item (join l.right item Empty)
    | Node l, _ when l.height > height right + 2 -> balance l.left l.item (join l.right item right)
    | _, Node r when r.height > height left + 2 -> balance (join left item r.left) r.item r.right
    | _ -> node left item right

  let rec leftmost = function Node { left = Node _ as left; _ } -> leftmost left | tree -> tree
  let rec rightmost = function Node { right = Node _ as right; _ } -> rightmost right | tree -> tree

  let rec remove_least = function
    | Empty -> Empty
    | Node { left = Empty; right; _ } -> right
    | Node n as tree -> with_left tree (remove_least n.left)

  (* Puts the least item of the right side between the two, by `link`. *)
  let[@inline] bridge link left right =
    if left == Empty then right
    else match leftmost right with Empty -> left | Node least -> link left least.item (remove_least right)

  let concat left right = bridge join left right

  (* ---- One item ---- *)

  let empty = Empty
  let is_empty tree = tree == Empty

  (* The subtree with this item at its root. *)
  let rec locate item = function
    | Empty -> Empty
    | Node n as tree ->
        let sign = Item.compare item n.item in
        if sign = 0 then tree else locate item (if sign < 0 then n.left else n.right)

  let[@inline] root = function Empty -> raise Not_found | Node n -> n.item
  let[@inline] root_opt = function Empty -> None | Node n -> Some n.item
  let mem item tree = locate item tree != Empty
  let find item tree = root (locate item tree)
  let find_opt item tree = root_opt (locate item tree)

  let rec add item = function
    | Empty -> singleton item
    | Node n as tree ->
        let sign = Item.compare item n.item in
        if sign < 0 then with_left tree (add item n.left)
        else if sign > 0 then with_right tree (add item n.right)
        else tree

  let rec remove item = function
    | Empty -> Empty
    | Node n as tree ->
        let sign = Item.compare item n.item in
        if sign < 0 then with_left tree (remove item n.left)
        else if sign > 0 then with_right tree (remove item n.right)
        else bridge balance n.left n.right

  (* ---- The ends ---- *)

  let rec first_where holds best = function
    | Empty -> best
    | Node n as tree -> if holds n.item then first_where holds tree n.left else first_where holds best n.right

  let rec last_where holds best = function
    | Empty -> best
    | Node n as tree -> if holds n.item then last_where holds tree n.right else last_where holds best n.left

  let min_elt tree = root (leftmost tree)
  let min_elt_opt tree = root_opt (leftmost tree)
  let max_elt tree = root (rightmost tree)
  let max_elt_opt tree = root_opt (rightmost tree)
  let choose tree = min_elt tree
  let choose_opt tree = min_elt_opt tree
  let find_first holds tree = root (first_where holds Empty tree)
  let find_first_opt holds tree = root_opt (first_where holds Empty tree)
  let find_last holds tree = root (last_where holds Empty tree)
  let find_last_opt holds tree = root_opt (last_where holds Empty tree)

  (* ---- Two sets ---- *)

  let rec split item = function
    | Empty -> (Empty, false, Empty)
    | Node n ->
        let sign = Item.compare item n.item in
        if sign < 0 then
          let below, found, above = split item n.left in
          (below, found, join above n.item n.right)
        else if sign > 0 then
          let below, found, above = split item n.right in
          (join n.left n.item below, found, above)
        else (n.left, true, n.right)

  (* The taller tree's root splits the shorter one. *)
  let rec union a b =
    match (a, b) with
    | Empty, tree | tree, Empty -> tree
    | Node n, Node other when n.height >= other.height ->
        if other.height = 1 then add other.item a
        else
          let below, _, above = split n.item b in
          join (union n.left below) n.item (union n.right above)
    | Node other, Node n ->
        if other.height = 1 then add other.item b
        else
          let below, _, above = split n.item a in
          join (union below n.left) n.item (union above n.right)

  let rec inter a b =
    match (a, b) with
    | Empty, _ | _, Empty -> Empty
    | Node n, _ ->
        let below, found, above = split n.item b in
        let right = inter n.right above and left = inter n.left below in
        if found then join left n.item right else concat left right

  let rec diff a b =
    match (a, b) with
    | Empty, _ | _, Empty -> a
    | Node n, _ ->
        let below, found, above = split n.item b in
        let right = diff n.right above and left = diff n.left below in
        if found then concat left right else join left n.item right

  let rec disjoint a b =
    match (a, b) with
    | Empty, _ | _, Empty -> true
    | _ when a == b -> false
    | Node n, _ ->
        let below, found, above = split n.item b in
        (not found) && disjoint n.left below && disjoint n.right above

  (* Walks down b beside a. A side of a that may straddle b's root starts again at b. *)
  let rec subset a b = match a with Empty -> true | Node n -> holds_all n.left n.item n.right b

  and holds_all left item right = function
    | Empty -> false
    | Node other as b ->
        let sign = Item.compare item other.item in
        if sign < 0 then holds_all left item Empty other.left && subset right b
        else if sign > 0 then holds_all Empty item right other.right && subset left b
        else subset left other.left && subset right other.right

  (* A cursor is a stack of nodes. Each is still to be visited, and then its far side. *)
  let rec descend_left tree cursor =
    match tree with Empty -> cursor | Node n -> descend_left n.left (tree :: cursor)

  let rec descend_right tree cursor =
    match tree with Empty -> cursor | Node n -> descend_right n.right (tree :: cursor)

  let rec compare_cursors a b =
    match (a, b) with
    | Node x :: a, Node y :: b ->
        let sign = Item.compare x.item y.item in
        if sign <> 0 then sign else compare_cursors (descend_left x.right a) (descend_left y.right b)
    | [], [] -> 0
    | [], _ -> -1
    | _ -> 1

  let compare a b = compare_cursors (descend_left a []) (descend_left b [])
  let equal a b = compare a b = 0

  (* ---- Traversal: in increasing order, but `for_all` and `exists` start at the root ---- *)

  let rec iter f = function Empty -> () | Node n -> iter f n.left; f n.item; iter f n.right
  let rec cardinal = function Empty -> 0 | Node n -> cardinal n.left + 1 + cardinal n.right

  let rec fold f tree total =
    match tree with Empty -> total | Node n -> fold f n.right (f n.item (fold f n.left total))

  let rec for_all holds = function
    | Empty -> true
    | Node n -> holds n.item && for_all holds n.left && for_all holds n.right

  let rec exists holds = function
    | Empty -> false
    | Node n -> holds n.item || exists holds n.left || exists holds n.right

  let rec filter keep = function
    | Empty -> Empty
    | Node n as tree ->
        let left = filter keep n.left in
        let is_kept = keep n.item in
        let right = filter keep n.right in
        if not is_kept then concat left right
        else if left == n.left && right == n.right then tree
        else join left n.item right

  let rec partition keep = function
    | Empty -> (Empty, Empty)
    | Node n ->
        let kept_left, other_left = partition keep n.left in
        let is_kept = keep n.item in
        let kept_right, other_right = partition keep n.right in
        if is_kept then (join kept_left n.item kept_right, concat other_left other_right)
        else (concat kept_left kept_right, join other_left n.item other_right)

  (* A mapped item may belong anywhere, but often it is still between its neighbours. *)
  let join_any left item right =
    if (left == Empty || Item.compare (max_elt left) item < 0)
       && (right == Empty || Item.compare item (min_elt right) < 0)
    then join left item right
    else union left (add item right)

  let rec filter_map f = function
    | Empty -> Empty
    | Node n as tree -> (
        let left = filter_map f n.left in
        let image = f n.item in
        let right = filter_map f n.right in
        match image with
        | None -> bridge join_any left right
        | Some item ->
            if left == n.left && item == n.item && right == n.right then tree else join_any left item right)

  let map f tree = filter_map (fun item -> Some (f item)) tree

  (* ---- Lists and sequences ---- *)

  let rec elements_onto list = function
    | Empty -> list
    | Node n -> elements_onto (n.item :: elements_onto list n.right) n.left

  let elements tree = elements_onto [] tree
  let to_list tree = elements tree

  let of_sorted_list sorted =
    let remaining = ref sorted in
    let rec build count =
      if count = 0 then Empty
      else begin
        let left = build (count / 2) in
        let item = List.hd !remaining in
        remaining := List.tl !remaining;
        node left item (build (count - (count / 2) - 1))
      end
    in
    build (List.length sorted)

  let of_list items =
    if List.compare_length_with items 5 <= 0 then List.fold_left (fun tree item -> add item tree) Empty items
    else of_sorted_list (List.sort_uniq Item.compare items)

  let add_seq items tree = Seq.fold_left (fun tree item -> add item tree) tree items
  let of_seq items = add_seq items Empty

  let rec upwards cursor () =
    match cursor with Node n :: rest -> Seq.Cons (n.item, upwards (descend_left n.right rest)) | _ -> Seq.Nil

  let rec downwards cursor () =
    match cursor with
    | Node n :: rest -> Seq.Cons (n.item, downwards (descend_right n.left rest))
    | _ -> Seq.Nil

  let rec descend_to item tree cursor =
    match tree with
    | Empty -> cursor
    | Node n ->
        let sign = Item.compare n.item item in
        if sign < 0 then descend_to item n.right cursor
        else if sign > 0 then descend_to item n.left (tree :: cursor)
        else tree :: cursor

  let to_seq tree = upwards (descend_left tree [])
  let to_rev_seq tree = downwards (descend_right tree [])
  let to_seq_from item tree = upwards (descend_to item tree [])
end
