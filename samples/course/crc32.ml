(* CRC-32 with a table: shifts, masks, and a constant that needs all 32 bits. *)
let table =
  Array.init 256 (fun byte ->
      let crc = ref byte in
      for _ = 1 to 8 do crc := if !crc land 1 = 1 then 0xedb88320 lxor (!crc lsr 1) else !crc lsr 1 done;
      !crc)

let crc32 text =
  let crc = ref 0xffffffff in
  String.iter (fun c -> crc := table.((!crc lxor Char.code c) land 255) lxor (!crc lsr 8)) text;
  !crc lxor 0xffffffff

let () = print_int (crc32 "123456789"); print_char ' '; print_int (crc32 (String.make 10_000 'x')); print_newline ()
