let[@zero_alloc] backwards (items : int list) = (* error: zero-alloc *)
  List.rev items (* note *)

let[@zero_alloc] greet name = (* error: zero-alloc *)
  "hello " ^ name (* note *)
