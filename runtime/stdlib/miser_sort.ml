(* The two sorts behind Array and List. They end, and stay in bounds, whatever `order` answers. *)

open struct
  external length : 'a array -> int = "%length"
  external get : 'a array -> int -> 'a = "%array_unsafe_get"
  external set : 'a array -> int -> 'a -> unit = "%array_unsafe_set"
  external sub : 'a array -> int -> int -> 'a array = "miser_array_sub"
  external int_of_bool : bool -> int = "%identity"

  let longest_insertion_sort = 6

  let insertion_sort order items low high =
    for next = low + 1 to high - 1 do
      let item = get items next in
      let hole = ref next in
      while !hole > low && order (get items (!hole - 1)) item > 0 do
        set items !hole (get items (!hole - 1));
        decr hole
      done;
      set items !hole item
    done

  (* ---- Merge sort ---- *)

  (* Which run goes next is a coin toss, so the loop computes with the answer and does not branch on it. *)
  let merge order source target low middle high =
    let left = ref low and right = ref middle and out = ref low in
    while !left < middle && !right < high do
      let x = get source !left and y = get source !right in
      let take_right = order x y > 0 in
      set target !out (if take_right then y else x);
      right := !right + int_of_bool take_right;
      left := !left + 1 - int_of_bool take_right;
      incr out
    done;
    let rest = (if !left < middle then !left else !right) - !out in
    for i = !out to high - 1 do set target i (get source (i + rest)) done

  (* Both arrays hold the same items in the range. They swap roles at each level, so nothing is copied back. *)
  let rec sort_into order scratch target low high =
    if high - low <= longest_insertion_sort then insertion_sort order target low high
    else begin
      let middle = (low + high) lsr 1 in
      sort_into order target scratch low middle;
      sort_into order target scratch middle high;
      merge order scratch target low middle high
    end

  (* ---- Quicksort, after Peters, "Pattern-defeating Quicksort" ---- *)

  let longest_unpartitioned = 10

  let[@inline] swap items i j =
    let item = get items i in
    set items i (get items j);
    set items j item

  let median order items i j k =
    let x = get items i and y = get items j and z = get items k in
    let is_rising = order x y < 0 in
    if is_rising <> (order x z < 0) then i else if is_rising = (order y z < 0) then j else k

  (* Puts the pivot, which starts at `low`, after the items that compare with it below `bound`. Gives its place.
     Every item is swapped, so this does not branch on the answer either. *)
  let[@inline] partition order items low high bound =
    let pivot = get items low and split = ref (low + 1) in
    for i = low + 1 to high - 1 do
      let item = get items i in
      swap items i !split;
      split := !split + int_of_bool (order item pivot < bound)
    done;
    swap items low (!split - 1);
    !split - 1

  (* In the heap of `size` items that starts at `low`. *)
  let rec sift_down order items low size parent =
    let left = (2 * parent) + 1 in
    if left < size then begin
      let takes_right = left + 1 < size && order (get items (low + left)) (get items (low + left + 1)) < 0 in
      let child = left + int_of_bool takes_right in
      if order (get items (low + parent)) (get items (low + child)) < 0 then begin
        swap items (low + parent) (low + child);
        sift_down order items low size child
      end
    end

  let heap_sort order items low high =
    for parent = ((high - low) / 2) - 1 downto 0 do sift_down order items low (high - low) parent done;
    for size = high - low - 1 downto 1 do
      swap items low (low + size);
      sift_down order items low size 0
    done

  (* `expected` shrinks by a quarter at each level. Once it is gone the pivots have been bad, and a heap sort
     keeps the time to n log n. *)
  let rec quicksort order items low high expected =
    if high - low <= longest_unpartitioned then insertion_sort order items low high
    else if expected = 0 then heap_sort order items low high
    else begin
      let quarter = (high - low) / 4 and expected = 3 * expected / 4 in
      swap items low (median order items (low + quarter) (low + (2 * quarter)) (low + (3 * quarter)));
      (* If the pivot equals the item before the range, nothing is less, and those equal to it are done. *)
      if low > 0 && order (get items (low - 1)) (get items low) = 0 then
        quicksort order items (partition order items low high 1 + 1) high expected
      else begin
        let middle = partition order items low high 0 in
        quicksort order items low middle expected;
        quicksort order items (middle + 1) high expected
      end
    end
end

(* It allocates nothing, and is not stable. *)
let sort_in_place (order : 'a -> 'a -> int) (items : 'a array) =
  quicksort order items 0 (length items) (length items)

let stable_sort (order : 'a -> 'a -> int) (items : 'a array) =
  let count = length items in
  sort_into order (if count <= longest_insertion_sort then items else sub items 0 count) items 0 count
