(* Float.Array and Float.ArrayLabels. Floats are never boxed, so these are plain arrays under another type. *)

open struct
  external items : floatarray -> float array = "%identity"
  external all_items : floatarray list -> float array list = "%identity"
  external made : float array -> floatarray = "%identity"
  let check name holds = if not holds then invalid_arg ("Float.Array" ^ name)
  let has_range array start count = start >= 0 && count >= 0 && start <= Array.length (items array) - count

  let matrix name rows columns f =
    check name (columns >= 0);
    Array.map made (Array.init_matrix rows columns f)
end

module Plain = struct
  type t = floatarray

  include Array.Floatarray

  let make count x = made (Array.make count x)

  let init count f =
    check ".init" (count >= 0);
    let array = create count in
    for i = 0 to count - 1 do unsafe_set array i (f i) done;
    array

  let make_matrix rows columns x = matrix ".make_matrix" rows columns (fun _ _ -> x)
  let init_matrix rows columns f = matrix ".init_matrix" rows columns f
  let sub array start count = check ".sub" (has_range array start count); made (Array.sub (items array) start count)
  let fill array start count x = check ".fill" (has_range array start count); Array.fill (items array) start count x

  let blit source source_start target target_start count =
    if not (has_range source source_start count && has_range target target_start count) then invalid_arg "Float.array.blit";
    Array.blit (items source) source_start (items target) target_start count

  let iter2 f a b = check ".iter2: arrays must have the same length" (length a = length b); Array.iter2 f (items a) (items b)

  let map2 f a b =
    check ".map2: arrays must have the same length" (length a = length b);
    made (Array.map2 f (items a) (items b))

  let append a b = made (Array.append (items a) (items b))
  let concat arrays = made (Array.concat (all_items arrays))
  let copy array = made (Array.copy (items array))
  let of_list list = made (Array.of_list list)
  let of_seq seq = made (Array.of_seq seq)
  let map f array = made (Array.map f (items array))
  let mapi f array = made (Array.mapi f (items array))
  let map_to_array f array = Array.map f (items array)
  let map_from_array f array = made (Array.map f array)
  let fold_left f initial array = Array.fold_left f initial (items array)
  let fold_right f array initial = Array.fold_right f (items array) initial
  let mem x array = Array.mem x (items array)
  let mem_ieee x array = Array.exists (fun y -> x = y) (items array)

  let shuffle ~rand array =
    for i = length array - 1 downto 1 do
      let j = rand (i + 1) in
      let x = get array i in
      set array i (get array j);
      set array j x
    done

  let to_list array = Array.to_list (items array)
  let to_seq array = Array.to_seq (items array)
  let to_seqi array = Array.to_seqi (items array)
  let iter f array = Array.iter f (items array)
  let iteri f array = Array.iteri f (items array)
  let map_inplace f array = Array.map_inplace f (items array)
  let mapi_inplace f array = Array.mapi_inplace f (items array)
  let for_all f array = Array.for_all f (items array)
  let exists f array = Array.exists f (items array)
  let find_opt f array = Array.find_opt f (items array)
  let find_index f array = Array.find_index f (items array)
  let find_map f array = Array.find_map f (items array)
  let find_mapi f array = Array.find_mapi f (items array)
  let sort f array = Array.sort f (items array)
  let stable_sort f array = Array.stable_sort f (items array)
  let fast_sort f array = Array.fast_sort f (items array)
end

module Labelled = struct
  include Plain

  let init count ~f = init count f
  let make_matrix ~dimx ~dimy x = make_matrix dimx dimy x
  let init_matrix ~dimx ~dimy ~f = init_matrix dimx dimy f
  let sub array ~pos ~len = sub array pos len
  let fill array ~pos ~len x = fill array pos len x
  let blit ~src ~src_pos ~dst ~dst_pos ~len = blit src src_pos dst dst_pos len
  let iter ~f array = iter f array
  let iteri ~f array = iteri f array
  let map ~f array = map f array
  let map_inplace ~f array = map_inplace f array
  let mapi ~f array = mapi f array
  let mapi_inplace ~f array = mapi_inplace f array
  let fold_left ~f ~init array = fold_left f init array
  let fold_right ~f array ~init = fold_right f array init
  let iter2 ~f a b = iter2 f a b
  let map2 ~f a b = map2 f a b
  let for_all ~f array = for_all f array
  let exists ~f array = exists f array
  let mem x ~set = mem x set
  let mem_ieee x ~set = mem_ieee x set
  let find_opt ~f array = find_opt f array
  let find_index ~f array = find_index f array
  let find_map ~f array = find_map f array
  let find_mapi ~f array = find_mapi f array
  let sort ~cmp array = sort cmp array
  let stable_sort ~cmp array = stable_sort cmp array
  let fast_sort ~cmp array = fast_sort cmp array
  let map_to_array ~f array = map_to_array f array
  let map_from_array ~f array = map_from_array f array
end
