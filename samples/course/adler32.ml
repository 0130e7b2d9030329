(* The Adler-32 checksum: byte loads, and remainders by a constant. *)
let adler32 text =
  let low = ref 1 and high = ref 0 in
  for i = 0 to String.length text - 1 do
    low := (!low + Char.code text.[i]) mod 65521;
    high := (!high + !low) mod 65521
  done;
  (!high lsl 16) lor !low

let () = print_int (adler32 (String.init 20_000 (fun i -> Char.chr (i * i land 255)))); print_newline ()
