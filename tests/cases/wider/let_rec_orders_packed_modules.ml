module type EMPTY = sig type t end

let rec list = print_string "list "; 1 :: list
and packed = print_string "packed "; (module struct type t = int end : EMPTY)
and other = print_string "other "

let () = print_newline ()
