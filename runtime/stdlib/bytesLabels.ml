(* Bytes, with labelled arguments. *)

include Bytes

let init count ~f = init count f
let sub text ~pos ~len = sub text pos len
let blit ~src ~src_pos ~dst ~dst_pos ~len = blit src src_pos dst dst_pos len
let unsafe_blit ~src ~src_pos ~dst ~dst_pos ~len = unsafe_blit src src_pos dst dst_pos len
let unsafe_blit_string ~src ~src_pos ~dst ~dst_pos ~len = unsafe_blit_string src src_pos dst dst_pos len
let unsafe_fill text ~pos ~len c = unsafe_fill text pos len c
let concat ~sep parts = concat sep parts
let split_on_char ~sep text = split_on_char sep text
let iter ~f text = iter f text
let iteri ~f text = iteri f text
let map ~f text = map f text
let mapi ~f text = mapi f text
let for_all ~f text = for_all f text
let exists ~f text = exists f text
let fold_left ~f ~init text = fold_left f init text
let fold_right ~f text ~init = fold_right f text init
let sub_string text ~pos ~len = sub_string text pos len
let blit_string ~src ~src_pos ~dst ~dst_pos ~len = blit_string src src_pos dst dst_pos len
let fill text ~pos ~len c = fill text pos len c
let extend text ~left ~right = extend text left right
