let count = ref 0
let () = count := count + 1 (* error: type *)
