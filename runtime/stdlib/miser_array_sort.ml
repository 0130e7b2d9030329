(* The sorts behind Array. A program can see ties and comparisons, so each makes OCaml's, in OCaml's order. They end,
   and stay in bounds, whatever `order` answers. *)

open struct
  external length : 'a array -> int = "%length"
  external get : 'a array -> int -> 'a = "%array_unsafe_get"
  external set : 'a array -> int -> 'a -> unit = "%array_unsafe_set"
  external sub : 'a array -> int -> int -> 'a array = "miser_array_sub"
  external int_of_bool : bool -> int = "%identity"

  (* ---- Bottom-up heap sort, after Wegener, on a heap where node i has the children 3i + 1 to 3i + 3 ---- *)

  let has_child size parent = (3 * parent) + 1 < size

  (* Which is larger is a coin toss, so this computes with the answers and does not branch on them. *)
  let[@inline] largest_child order items size parent =
    let first = (3 * parent) + 1 in
    if first + 1 >= size then first
    else
      let best = first + int_of_bool (order (get items first) (get items (first + 1)) < 0) in
      if first + 2 >= size then best
      else best + ((first + 2 - best) land -int_of_bool (order (get items best) (get items (first + 2)) < 0))

  let rec sift_down order items size hole item =
    let child = if has_child size hole then largest_child order items size hole else hole in
    if child <> hole && order (get items child) item > 0 then begin
      set items hole (get items child);
      sift_down order items size child item
    end
    else set items hole item

  (* An item from the bottom mostly belongs there, so the hole goes all the way down before the item is compared. *)
  let rec sink_to_leaf order items size hole =
    if has_child size hole then begin
      let child = largest_child order items size hole in
      set items hole (get items child);
      sink_to_leaf order items size child
    end
    else hole

  let rec sift_up order items hole item =
    let parent = (hole - 1) / 3 in
    if hole > 0 && order (get items parent) item < 0 then begin
      set items hole (get items parent);
      sift_up order items parent item
    end
    else set items hole item

  (* ---- Merge sort, with scratch space for half of the items ---- *)

  let longest_insertion_sort = 5

  let insertion_sort order items start target out count =
    for i = 0 to count - 1 do
      let item = get items (start + i) and hole = ref (out + i) in
      while !hole > out && order (get target (!hole - 1)) item > 0 do
        set target !hole (get target (!hole - 1));
        decr hole
      done;
      set target !hole item
    done

  (* The left run is in `items`, and has half of the `count` items, rounded down. Either run may be at the end of the
     place that they go to. Like `largest_child`, the loop does not branch on the answers. *)
  let merge order items left_start source right_start target out count =
    let last_left = left_start + (count / 2) - 1 and last_right = right_start + count - (count / 2) - 1 in
    let left = ref left_start and right = ref right_start and next = ref out in
    let x = ref (get items left_start) and y = ref (get source right_start) in
    while !left <= last_left && !right <= last_right do
      let takes_right = order !x !y > 0 in
      set target !next (if takes_right then !y else !x);
      incr next;
      right := !right + int_of_bool takes_right;
      left := !left + 1 - int_of_bool takes_right;
      let next_x = get items (min !left last_left) and next_y = get source (min !right last_right) in
      x := if takes_right then !x else next_x;
      y := if takes_right then next_y else !y
    done;
    for i = !left to last_left do set target (!next + i - !left) (get items i) done;
    for i = !right to last_right do set target (!next + i - !right) (get source i) done

  (* The right half goes first, and leaves room in `items` for the left half to be sorted into. *)
  let rec sort_into order items start target out count =
    if count <= longest_insertion_sort then insertion_sort order items start target out count
    else begin
      let left = count / 2 and right = count - (count / 2) in
      sort_into order items (start + left) target (out + left) right;
      sort_into order items start items (start + right) left;
      merge order items (start + right) target (out + left) target out count
    end
end

(* It allocates nothing, and is not stable. *)
let heap_sort (order : 'a -> 'a -> int) (items : 'a array) =
  let count = length items in
  for parent = ((count + 1) / 3) - 1 downto 0 do sift_down order items count parent (get items parent) done;
  for size = count - 1 downto 1 do
    let item = get items size in
    set items size (get items 0);
    sift_up order items (sink_to_leaf order items size 0) item
  done

let merge_sort (order : 'a -> 'a -> int) (items : 'a array) =
  let count = length items in
  if count <= longest_insertion_sort then insertion_sort order items 0 items 0 count
  else begin
    let left = count / 2 and right = count - (count / 2) in
    let scratch = sub items 0 right in
    sort_into order items left scratch 0 right;
    sort_into order items 0 items right left;
    merge order items right scratch 0 items 0 count
  end
