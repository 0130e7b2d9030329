exception Found of int * int

let[@zero_alloc] search (cells : int array) : unit =
  for i = 0 to Array.length cells - 1 do (* warning: zero-alloc *)
    let seen = Sys.opaque_identity (i, cells.(i)) in
    if snd seen = 0 then raise (Found (i, 0))
  done;
  raise Not_found
