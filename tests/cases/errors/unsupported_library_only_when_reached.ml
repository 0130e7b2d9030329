(* A function may name what the library lacks, so long as the program never reaches it. *)
let save channel value = Marshal.to_channel channel value []
let is_block value = Obj.is_block (Obj.repr value) (* error: unsupported *)
let () = print_endline (string_of_bool (is_block 1))
