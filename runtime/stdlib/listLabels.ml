(* List, with labelled arguments. *)

include List

let init ~len ~f = init len f
let compare_length_with list ~len = compare_length_with list len
let equal ~eq a b = equal eq a b
let compare ~cmp a b = compare cmp a b
let merge ~cmp a b = merge cmp a b
let iter ~f list = iter f list
let iteri ~f list = iteri f list
let map ~f list = map f list
let mapi ~f list = mapi f list
let rev_map ~f list = rev_map f list
let filter_map ~f list = filter_map f list
let concat_map ~f list = concat_map f list
let for_all ~f list = for_all f list
let exists ~f list = exists f list
let find ~f list = find f list
let find_opt ~f list = find_opt f list
let find_index ~f list = find_index f list
let find_map ~f list = find_map f list
let find_mapi ~f list = find_mapi f list
let filter ~f list = filter f list
let find_all ~f list = find_all f list
let filteri ~f list = filteri f list
let take_while ~f list = take_while f list
let drop_while ~f list = drop_while f list
let partition ~f list = partition f list
let partition_map ~f list = partition_map f list
let fold_left ~f ~init list = fold_left f init list
let fold_left_map ~f ~init list = fold_left_map f init list
let fold_right ~f list ~init = fold_right f list init
let iter2 ~f a b = iter2 f a b
let map2 ~f a b = map2 f a b
let rev_map2 ~f a b = rev_map2 f a b
let for_all2 ~f a b = for_all2 f a b
let exists2 ~f a b = exists2 f a b
let fold_left2 ~f ~init a b = fold_left2 f init a b
let fold_right2 ~f a b ~init = fold_right2 f a b init
let mem x ~set = mem x set
let memq x ~set = memq x set
let mem_assoc key ~map = mem_assoc key map
let mem_assq key ~map = mem_assq key map
let sort ~cmp list = sort cmp list
let stable_sort ~cmp list = stable_sort cmp list
let fast_sort ~cmp list = fast_sort cmp list
let sort_uniq ~cmp list = sort_uniq cmp list
