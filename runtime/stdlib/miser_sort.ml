(* The stable merge sort behind Array and List. It stays in bounds whatever `order` answers. *)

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
end

let sort (order : 'a -> 'a -> int) (items : 'a array) =
  let count = length items in
  sort_into order (if count <= longest_insertion_sort then items else sub items 0 count) items 0 count
