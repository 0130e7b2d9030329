(* Comparing lists of 'a takes a descriptor for 'a list, which is built from that for 'a. *)
let[@zero_alloc] same_ints (a : int list) b = a = b
let[@zero_alloc] same (a : 'a) b = a = b

let[@zero_alloc] same_lists (a : 'a list) b = (* error: zero-alloc *)
  a = b (* note *)
