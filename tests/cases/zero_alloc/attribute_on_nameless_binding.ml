let[@zero_alloc] _ = fun x -> [ x ] (* error: attribute *)
let _ = fun[@zero_alloc] x -> x
